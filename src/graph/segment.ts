import { getOrCreate } from "../core/collections.js";
import { runNow } from "../core/steps.js";
import { type FileLinks, type LinkHeader, type ListName, WIDTHS } from "./file-links.js";
import { type EntrySource, KeyIndex, paginate } from "./key-index.js";

/**
 * The lists that have a reverse index, and the width of its entries. An entry holds an item's first number,
 * which is the key, then the link id of the item's file, and then as much of the rest of the item as fits.
 */
export const ENTRY_WIDTHS = {
  targets: 4,
  guesses: 3,
  definitions: 5,
  unresolved: 2,
  globals: 3,
  sentKeys: 2,
  handledKeys: 2,
  dependencyKeys: 2,
} as const;

export type IndexName = keyof typeof ENTRY_WIDTHS;

/** The links of some files, on disk or in memory. A segment is immutable. */
export interface Segment {
  /** The link id of each row. */
  readonly ids: Int32Array;
  field(name: Exclude<keyof LinkHeader, "id" | "path">, row: number): number;
  list(name: ListName, row: number): Int32Array;
  index(name: IndexName): KeyIndex;
}

/** Links that are held only in memory. Each reverse index is built on first use. */
export class MemorySegment implements Segment {
  readonly ids: Int32Array;
  readonly #indexes = new Map<IndexName, KeyIndex>();

  constructor(readonly rows: readonly FileLinks[]) {
    this.ids = Int32Array.from(rows, ({ header }) => header.id);
  }

  field(name: Parameters<Segment["field"]>[0], row: number): number {
    return (this.rows[row] as FileLinks).header[name];
  }

  list(name: ListName, row: number): Int32Array {
    return (this.rows[row] as FileLinks).list(name);
  }

  index(name: IndexName): KeyIndex {
    return this.#indexes.get(name) ?? getOrCreate(this.#indexes, name, () => this.#buildIndex(name));
  }

  #buildIndex(name: IndexName): KeyIndex {
    const pages: Int32Array[] = [];
    const source = entriesOf(name, this.ids, (row) => this.list(name, row));
    runNow(paginate(source, (page) => pages.push(page)));
    return new KeyIndex(pages);
  }
}

/** What the reverse index of one list is made from. */
export function entriesOf(name: IndexName, ids: Int32Array, itemsAt: EntrySource["itemsAt"]): EntrySource {
  return { ids, itemsAt, itemWidth: WIDTHS[name], entryWidth: ENTRY_WIDTHS[name] };
}
