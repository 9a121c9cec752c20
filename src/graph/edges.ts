import { required } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import { type FileLinks, TARGET_WIDTH, tally } from "./file-links.js";
import { canMention } from "./guesses.js";
import { MAX_DEFINERS, NameTable } from "./name-table.js";

/** Files go by their index in the corpus. `symbol` is -1 for the file itself. */
export type EdgeVisitor = (to: number, symbol: number, count: number, isResolved: boolean) => void;

/** The edges that the stored links stand for, guesses included. Those are made here, so none goes stale. */
export class Edges {
  readonly #indexById: number[] = [];
  #guessed: NameTable | undefined;

  constructor(
    readonly files: readonly CorpusFile[],
    readonly links: readonly FileLinks[],
  ) {
    for (const [index, { id }] of links.entries()) this.#indexById[id] = index;
  }

  indexOf(id: number): number {
    return required(this.#indexById[id], "a linked file");
  }

  /** Without the guesses. */
  storedFrom(file: number, visit: EdgeVisitor): void {
    const { targets } = this.links[file] as FileLinks;
    for (let at = 0; at < targets.length; at += TARGET_WIDTH) {
      const total = targets[at + 2] ?? 0;
      visit(
        this.indexOf(targets[at] ?? 0),
        (targets[at + 1] ?? 0) - 1,
        tally.count(total),
        tally.isResolved(total),
      );
    }
  }

  from(file: number, visit: EdgeVisitor): void {
    this.storedFrom(file, visit);
    this.#guessedFrom(file, this.#guessedNames(), visit);
  }

  /** The edges into a few files, for far less than it takes to make them all. */
  into(files: readonly number[], visit: (from: number, ...edge: Parameters<EdgeVisitor>) => void): void {
    const isWanted = new Uint8Array(this.links.length);
    for (const file of files) isWanted[file] = 1;
    const names = new NameTable(
      this.links,
      files.flatMap((file) => Array.from(this.links[file]?.defined ?? [])),
    );
    for (const from of this.links.keys()) {
      const keep: EdgeVisitor = (to, symbol, count, isResolved) => {
        if (isWanted[to]) visit(from, to, symbol, count, isResolved);
      };
      this.storedFrom(from, keep);
      this.#guessedFrom(from, names, keep);
    }
  }

  /** The first few files that define a name, if some mention of it is telling. */
  definitionsOf(hash: number): CorpusFile[] {
    const places = this.#guessedNames().placesOf(hash) ?? [];
    return [...new Set(places.filter((_, at) => at % 2 === 0))].map((file) => this.files[file] as CorpusFile);
  }

  /** The files that define a name with any of these hashes. */
  definersOf(hashes: ReadonlySet<number>): CorpusFile[] {
    return this.files.filter((_, index) => this.links[index]?.defined.some((hash) => hashes.has(hash)));
  }

  #guessedFrom(file: number, names: NameTable, visit: EdgeVisitor): void {
    const { loose, looseCounts } = this.links[file] as FileLinks;
    const user = this.files[file] as CorpusFile;
    for (let at = 0; at < loose.length; at++) {
      const count = looseCounts[at] ?? 0;
      const places = count > 0 ? names.placesOf(loose[at] ?? 0) : undefined;
      for (let each = 0; places && places.length <= 2 * MAX_DEFINERS && each < places.length; each += 2) {
        const to = places[each] ?? 0;
        if (canMention(user, this.files[to] as CorpusFile)) visit(to, places[each + 1] ?? 0, count, false);
      }
    }
  }

  /** Every name that some telling mention has. */
  #guessedNames(): NameTable {
    this.#guessed ??= new NameTable(this.links, tellingNamesIn(this.links));
    return this.#guessed;
  }
}

function* tellingNamesIn(links: readonly FileLinks[]): Generator<number> {
  for (const { loose, looseCounts } of links) {
    for (let at = 0; at < loose.length; at++) if (looseCounts[at]) yield loose[at] ?? 0;
  }
}
