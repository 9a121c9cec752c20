import type { Corpus } from "../../core/corpus.js";
import type { Place } from "../../core/graph.js";
import { type CodeSymbol, qualifiedName } from "../../core/outline.js";
import { isNameable } from "../../graph/unit.js";

/** The symbols behind the graph's places. `at` and `nameOf` are for files that have been loaded. */
export class Symbols {
  readonly #byPath = new Map<string, readonly CodeSymbol[]>();

  constructor(private readonly corpus: Corpus) {}

  async load(paths: readonly string[]): Promise<void> {
    const missing = [...new Set(paths)].filter((path) => !this.#byPath.has(path));
    const outlines = await this.corpus.outlines(missing.map((path) => ({ repo: "", path })));
    for (const [index, path] of missing.entries()) this.#byPath.set(path, outlines[index]?.symbols ?? []);
  }

  async of(path: string): Promise<readonly CodeSymbol[]> {
    if (!this.#byPath.has(path)) await this.load([path]);
    return this.#byPath.get(path) ?? [];
  }

  at({ path, symbol = -1 }: Place): CodeSymbol | undefined {
    return this.#byPath.get(path)?.[symbol];
  }

  nameOf(place: Place): string | undefined {
    const symbol = this.at(place);
    return symbol && qualifiedName(symbol);
  }

  /** The symbol with its overloads. */
  allAt(place: Place): CodeSymbol[] {
    const name = this.nameOf(place);
    return (this.#byPath.get(place.path) ?? []).filter(
      (each) => isNameable(each) && qualifiedName(each) === name,
    );
  }

  placeOf(path: string, symbols: readonly CodeSymbol[], symbol: CodeSymbol): Place {
    const isSame = (each: CodeSymbol): boolean =>
      isNameable(each) && each.name === symbol.name && each.parent === symbol.parent;
    return { path, symbol: symbols.findIndex(isSame) };
  }

  /** The innermost symbol on a line, or else the file. */
  async around(path: string, line: number): Promise<Place> {
    const symbols = await this.of(path);
    const inner = symbols.findLast((each) => isNameable(each) && each.line <= line && line <= each.endLine);
    return inner ? this.placeOf(path, symbols, inner) : { path };
  }
}
