import { findPath, type Listed } from "../core/lists.js";
import { type FileLinks, TARGET_WIDTH } from "./file-links.js";
import { Holders, type Listing } from "./holders.js";

type ListName = Listing["list"];

/** The links of all the files of one corpus. Files go by their index in it. */
export class LinkSet {
  readonly #holders = new Map<ListName, Holders>();
  #indexesById: Int32Array | undefined;

  /** `links` are sorted by path. `files` is what they were made from, unless they were stored. */
  constructor(
    readonly links: readonly FileLinks[] = [],
    readonly files: readonly Listed[] = links,
    readonly lastId = links.reduce((last, { id }) => Math.max(last, id), 0),
  ) {}

  /** Takes over the tables of the set that this one came of. */
  inherit(earlier: LinkSet, relinked: readonly FileLinks[], hasSamePaths: boolean): this {
    if (hasSamePaths) this.#indexesById = earlier.#indexesById;
    // After so large a change, making them anew is quicker.
    if (relinked.length > 1000 + this.links.length / 50) return this;
    for (const [list, holders] of earlier.#holders) {
      if (holders.isOvergrown) continue;
      for (const each of relinked) holders.add(each, findPath(earlier.links, each.path));
      this.#holders.set(list, holders);
    }
    return this;
  }

  indexOf(id: number): number | undefined {
    if (!this.#indexesById) {
      this.#indexesById = new Int32Array(this.lastId + 1).fill(-1);
      for (const [index, links] of this.links.entries()) this.#indexesById[links.id] = index;
    }
    const index = this.#indexesById[id] ?? -1;
    return index < 0 ? undefined : index;
  }

  /** Visits the files that may have a number in one of their lists, each once, while `visit` asks for more. */
  forEachHolder(list: ListName, key: number, visit: (file: number) => boolean): void {
    const seen = new Set<number>();
    this.holders(list).forEach(key, (id) => {
      const file = seen.has(id) ? undefined : this.indexOf(id);
      seen.add(id);
      return file === undefined || visit(file);
    });
  }

  /** In order, all the files that may have any of these numbers. */
  holdersOf(list: ListName, keys: Iterable<number>): number[] {
    const files = new Set<number>();
    for (const key of keys) this.forEachHolder(list, key, (file) => Boolean(files.add(file)));
    return [...files].sort((a, b) => a - b);
  }

  /** It is made when it is first needed. */
  holders(list: ListName): Holders {
    const step = list === "targets" ? TARGET_WIDTH : 1;
    const holders = this.#holders.get(list) ?? new Holders(this.links, this.lastId, { list, step });
    this.#holders.set(list, holders);
    return holders;
  }
}
