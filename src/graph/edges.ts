import { getOrCreate, groupBy, required } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { type FileLinks, symbolsByMark, TARGET_WIDTH, tally } from "./file-links.js";
import { canMention } from "./guesses.js";
import type { LinkSet } from "./link-set.js";

/** Files go by their index in the corpus. */
export type EdgeVisitor = (to: number, count: number, isResolved: boolean) => void;

interface Edge {
  from: number;
  to: number;
  /** -1 for the file itself. */
  symbol: number;
  count: number;
  isResolved: boolean;
}

/** A declaration and its definition. A name that more symbols have is placed in none. */
const MAX_DEFINERS = 2;
/** A longer list of a file's names gets a table. Only generated code has one. */
const MAX_SCANNED = 2000;

/** The edges that the stored links stand for, guesses included. Those are made here, so none goes stale. */
export class Edges {
  /** By a name's hash, the file and the symbol of each of its definitions. Empty if it has too many. */
  readonly #places = new Map<number, readonly (readonly [file: number, symbol: number])[]>();
  readonly #tables = new Map<string, Map<number | undefined, number[]>>();

  constructor(
    readonly files: readonly CorpusFile[],
    readonly set: LinkSet,
  ) {}

  linksOf(file: number): FileLinks {
    return this.set.links[file] as FileLinks;
  }

  indexOf(id: number): number {
    return required(this.set.indexOf(id), "a linked file");
  }

  from(file: number, visit: EdgeVisitor): void {
    const { targets, loose, looseCounts } = this.linksOf(file);
    for (let at = 0; at < targets.length; at += TARGET_WIDTH) {
      const total = targets[at + 2] as number;
      visit(this.indexOf(targets[at] as number), tally.count(total), tally.isResolved(total));
    }
    for (let at = 0; at < loose.length; at++) {
      if (!looseCounts[at]) continue;
      for (const [to] of this.#placesOf(loose[at] as number))
        if (this.#canMention(file, to)) visit(to, looseCounts[at] as number, false);
    }
  }

  /** The edges into some files, without the guesses, in the order of their users. */
  storedInto(files: readonly number[], visit: (edge: Edge) => void): void {
    const wanted = new Map(files.map((to) => [this.linksOf(to).id, to]));
    const marks = new Map<number, Map<number, number>>();
    for (const from of this.set.holdersOf("targets", wanted.keys())) {
      const { targets } = this.linksOf(from);
      for (let at = 0; at < targets.length; at += TARGET_WIDTH) {
        const to = wanted.get(targets[at] as number);
        if (to === undefined) continue;
        const symbols = getOrCreate(marks, to, () => symbolsByMark(this.linksOf(to)));
        const [symbol, total] = [symbols.get(targets[at + 1] as number) ?? -1, targets[at + 2] as number];
        visit({ from, to, symbol, count: tally.count(total), isResolved: tally.isResolved(total) });
      }
    }
  }

  into(files: readonly number[], visit: (edge: Edge) => void): void {
    this.storedInto(files, visit);
    for (const to of new Set(files)) {
      for (const [symbol, hash] of this.linksOf(to).defined.entries()) {
        if (hash === 0) continue;
        this.set.forEachHolder("loose", hash, (from) => {
          const count = this.#tellingIn(from, hash);
          if (count === 0) return true;
          if (this.#placesOf(hash).length === 0) return false;
          if (this.#canMention(from, to)) visit({ from, to, symbol, count, isResolved: false });
          return true;
        });
      }
    }
  }

  /** The one file that defines a name, if some mention of it is telling. */
  soleDefinerOf(hash: number): CorpusFile | undefined {
    const [only, another] = this.#definersOf(hash, 2);
    let isTelling = false;
    if (only === undefined || another !== undefined) return undefined;
    this.set.forEachHolder("loose", hash, (file) => {
      isTelling = this.#tellingIn(file, hash) > 0;
      return !isTelling;
    });
    return isTelling ? this.files[only] : undefined;
  }

  /** In order, the files that define a name with any of these hashes, or that mention one which is not resolved. */
  filesWith(list: "defined" | "loose", hashes: ReadonlySet<number>): number[] {
    return this.set
      .holdersOf(list, hashes)
      .filter((file) => this.linksOf(file)[list].some((hash) => hashes.has(hash)));
  }

  #definersOf(hash: number, most: number): number[] {
    const files: number[] = [];
    this.set.forEachHolder(
      "defined",
      hash,
      (file) => this.#positionsOf(file, "defined", hash).length === 0 || files.push(file) < most,
    );
    return files.sort((a, b) => a - b);
  }

  #placesOf(hash: number): readonly (readonly [file: number, symbol: number])[] {
    return getOrCreate(this.#places, hash, () => {
      const places: [number, number][] = [];
      for (const file of this.#definersOf(hash, MAX_DEFINERS + 1)) {
        for (const at of this.#positionsOf(file, "defined", hash))
          if (places.push([file, at]) > MAX_DEFINERS) return [];
      }
      return places;
    });
  }

  #tellingIn(file: number, hash: number): number {
    return this.linksOf(file).looseCounts[this.#positionsOf(file, "loose", hash)[0] ?? -1] ?? 0;
  }

  #positionsOf(file: number, list: "defined" | "loose", hash: number): number[] {
    const hashes = this.linksOf(file)[list];
    if (hashes.length > MAX_SCANNED) {
      const table = getOrCreate(this.#tables, `${list} ${file}`, () =>
        groupBy(hashes.keys(), (at) => hashes[at]),
      );
      return table.get(hash) ?? [];
    }
    const positions: number[] = [];
    for (let at = hashes.indexOf(hash); at >= 0; at = hashes.indexOf(hash, at + 1)) positions.push(at);
    return positions;
  }

  #canMention(user: number, definer: number): boolean {
    return canMention(this.files[user] as CorpusFile, this.files[definer] as CorpusFile);
  }
}
