import { getOrCreate, required } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import { type FileLinks, TARGET_WIDTH, tally } from "./file-links.js";
import { canMention } from "./guesses.js";

/** Files go by their index in the corpus. `symbol` is -1 for the file itself. */
export type EdgeVisitor = (to: number, symbol: number, count: number, isResolved: boolean) => void;

/** A declaration and its definition. A name that more files define is placed in none. */
const MAX_DEFINERS = 2;

/** The edges that the stored links stand for, guesses included. Those are made here, so none goes stale. */
export class Edges {
  readonly #indexById = new Map<number, number>();
  #definers: Map<number, number[]> | undefined;

  constructor(
    readonly files: readonly CorpusFile[],
    readonly links: readonly FileLinks[],
  ) {
    for (const [index, { id }] of links.entries()) this.#indexById.set(id, index);
  }

  indexOf(id: number): number {
    return required(this.#indexById.get(id), "a linked file");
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
    const { loose, looseCounts } = this.links[file] as FileLinks;
    const user = this.files[file] as CorpusFile;
    for (let at = 0; at < loose.length; at++) {
      const count = looseCounts[at] ?? 0;
      const places = count > 0 ? this.#tellingDefiners().get(loose[at] ?? 0) : undefined;
      for (let each = 0; places && places.length <= 2 * MAX_DEFINERS && each < places.length; each += 2) {
        const to = places[each] ?? 0;
        if (canMention(user, this.files[to] as CorpusFile)) visit(to, places[each + 1] ?? 0, count, false);
      }
    }
  }

  /** The first few files that define a name, if some mention of it is telling. */
  definitionsOf(hash: number): CorpusFile[] {
    const places = this.#tellingDefiners().get(hash) ?? [];
    return [...new Set(places.filter((_, at) => at % 2 === 0))].map((file) => this.files[file] as CorpusFile);
  }

  /** The files that define a name with any of these hashes. */
  definersOf(hashes: ReadonlySet<number>): CorpusFile[] {
    return this.files.filter((_, index) => this.links[index]?.defined.some((hash) => hashes.has(hash)));
  }

  /** For each name that is worth a guess, the file and symbol of its first few definitions. */
  #tellingDefiners(): Map<number, number[]> {
    if (this.#definers) return this.#definers;
    const wanted = new Set<number>();
    for (const { loose, looseCounts } of this.links) {
      for (let at = 0; at < loose.length; at++) if (looseCounts[at]) wanted.add(loose[at] ?? 0);
    }
    const definers = new Map<number, number[]>();
    for (const [file, { defined }] of this.links.entries()) {
      for (let symbol = 0; symbol < defined.length; symbol++) {
        const hash = defined[symbol] ?? 0;
        const places = wanted.has(hash) ? getOrCreate(definers, hash, () => []) : undefined;
        if (places && places.length <= 2 * MAX_DEFINERS) places.push(file, symbol);
      }
    }
    this.#definers = definers;
    return definers;
  }
}
