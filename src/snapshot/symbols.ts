import { countLeading, required } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { type CodeSymbol, type Outline, qualifiedName } from "../core/outline.js";
import type { Place } from "../graph/graph.js";
import { placeOf } from "../graph/link-file.js";
import { type Entity, isNameable, symbolsOf, Unit } from "../graph/unit.js";
import type { Corpus } from "./corpus.js";
import type { FileTable } from "./file-table.js";

/** Finds a corpus's files by path. */
export type FileLookup = Pick<ReadonlyMap<string, CorpusFile>, "get">;

/** A unit lives as long as the memory cache keeps its outline. */
const knownUnits = new WeakMap<Outline, Unit>();

/** Resolves the graph's places to symbols. Call `load` for a file before asking about it. */
export class Symbols {
  readonly #units = new Map<string, Unit>();
  #table: FileTable | undefined;

  constructor(
    private readonly corpus: Corpus,
    private readonly files: FileLookup,
  ) {}

  /** The table of the files that were loaded. */
  get table(): FileTable {
    return required(this.#table, "the file table");
  }

  async load(paths: Iterable<string>): Promise<void> {
    this.#table ??= await this.corpus.table();
    const missing = [...new Set(paths)]
      .filter((path) => !this.#units.has(path))
      .map((path) => required(this.files.get(path), path));
    for (const [index, outline] of (await this.corpus.outlines(missing)).entries()) {
      const [file, known] = [missing[index] as CorpusFile, knownUnits.get(outline)];
      const unit = known?.path === file.path ? known : new Unit(file, outline);
      knownUnits.set(outline, unit);
      this.#units.set(file.path, unit);
    }
  }

  unit(path: string): Unit {
    return required(this.#units.get(path), path);
  }

  at({ path, symbol = -1 }: Place): CodeSymbol | undefined {
    return this.unit(path).outline.symbols[symbol];
  }

  nameOf(place: Place): string | undefined {
    const symbol = this.at(place);
    return symbol && qualifiedName(symbol);
  }

  /** The symbol with its overloads. */
  allAt(place: Place): CodeSymbol[] {
    const entity = this.entityAt(place);
    return entity ? symbolsOf(entity) : [];
  }

  /** The innermost symbol on a line, or else the file. */
  around(path: string, line: number): Place {
    const { symbols } = this.unit(path).outline;
    let index = countLeading(symbols, (each) => each.line <= line) - 1;
    for (let each = symbols[index]; each && (each.endLine < line || !isNameable(each)); each = symbols[index])
      index = each.container ?? -1;
    const entity = this.entityAt({ path, symbol: index });
    return entity ? placeOf(entity) : { path };
  }

  entityAt(place: Place): Entity | undefined {
    return this.unit(place.path).entities.get(this.nameOf(place) ?? "");
  }
}
