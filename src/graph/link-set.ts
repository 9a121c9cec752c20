import type { FileId } from "../core/files.js";
import { changedPairs, countKept } from "../core/list-changes.js";
import { type FileLinks, type ImportCounts, type ListName, NO_NUMBERS } from "./file-links.js";
import { ENTRY_WIDTHS, type IndexName, MemorySegment, type Segment } from "./segment.js";

/** A snapshot's files, by file id. */
export interface Listing {
  paths: readonly string[];
  /** Two numbers for each file, which change with its content and its grammar. */
  keys: Int32Array;
}

/** The files that a set of links covers. */
export interface LinkedFiles extends Listing {
  /** The link id of each file. */
  ids: Int32Array;
  imports: ImportCounts;
}

const NO_FILES: LinkedFiles = {
  paths: [],
  keys: NO_NUMBERS,
  ids: NO_NUMBERS,
  imports: { resolved: 0, unresolved: 0 },
};

/** How a later list of files differs from the list that was linked. */
export interface FileChanges {
  later: Listing;
  /** The link id of each file in the later list. A new file gets an unused id. */
  ids: Int32Array;
  /** The files that are new or whose content has changed. */
  changed: FileId[];
  /** The removed files, by their ids in the earlier list. */
  removed: FileId[];
}

/**
 * Visits an entry of a reverse index. `at` is the offset in `page` after the entry's link id.
 * Returning false stops the lookup.
 */
export type EntryVisitor = (file: FileId, page: Int32Array, at: number) => unknown;

/**
 * The links of one list of files, as a stack of segments. A file's links are its row in the last segment that
 * has such a row. A file without a row has no links, which happens only in a partial graph.
 */
export class LinkSet implements LinkedFiles {
  readonly paths: readonly string[];
  readonly keys: Int32Array;
  readonly ids: Int32Array;
  readonly imports: ImportCounts;
  /** These three arrays are indexed by link id. A value of -1 means a removed file, or no segment. */
  readonly #files: Int32Array;
  readonly #segments: Int8Array;
  readonly #rows: Int32Array;

  /**
   * `earlier` lets the lookup arrays be reused. Each of its rows must be in the shared leading
   * segments or be superseded here.
   */
  constructor(
    listing = NO_FILES,
    readonly segments: readonly Segment[] = [],
    earlier?: LinkSet,
  ) {
    ({ paths: this.paths, keys: this.keys, ids: this.ids, imports: this.imports } = listing);
    const kept = earlier?.ids === this.ids ? countKept(earlier.segments, segments) : 0;
    if (earlier && kept > 0) {
      [this.#files, this.#segments, this.#rows] = [
        earlier.#files,
        earlier.#segments.slice(),
        earlier.#rows.slice(),
      ];
    } else {
      const count = countIds(this.ids);
      this.#files = new Int32Array(count).fill(-1);
      this.#segments = new Int8Array(count).fill(-1);
      this.#rows = new Int32Array(count);
      invertInto(this.#files, this.ids);
    }
    for (const [place, { ids }] of segments.entries()) {
      if (place < kept) continue;
      invertInto(this.#rows, ids);
      fillAt(this.#segments, ids, place);
    }
  }

  /** Creates an empty partial graph. */
  static unlinked(paths: readonly string[]): LinkSet {
    return new LinkSet({ ...NO_FILES, paths, ids: new Int32Array(paths.length).map((_, file) => file) });
  }

  /** Whether the set was made for this exact listing object. Another listing may still be equal. */
  isFor({ paths, keys }: Listing): boolean {
    return paths === this.paths && keys === this.keys;
  }

  /** Returns -1 if no file has the link id. */
  fileOf(id: number): FileId {
    return this.#files[id] ?? -1;
  }

  segmentOf(file: FileId): Segment | undefined {
    const place = this.#segments[this.ids[file] as number] as number;
    return place < 0 ? undefined : this.segments[place];
  }

  /** Returns the sorted files whose rows are not in the first segment. */
  filesAboveFirst(): Int32Array {
    const files = this.segments.slice(1).flatMap(({ ids }) => Array.from(ids, (id) => this.fileOf(id)));
    return Int32Array.from(new Set(files.filter((file) => file >= 0))).sort();
  }

  field(name: Parameters<Segment["field"]>[0], file: FileId): number {
    return this.segmentOf(file)?.field(name, this.#rowOf(file)) ?? 0;
  }

  list(name: ListName, file: FileId): Int32Array {
    return this.segmentOf(file)?.list(name, this.#rowOf(file)) ?? NO_NUMBERS;
  }

  /** Prepares a `lookUp` of the first number of each item. Only the first segment is large enough to gain. */
  prefetch(name: IndexName, items: Int32Array, width: number): void {
    for (let at = 0; at < items.length; at += width)
      this.segments[0]?.index(name).prefetch(items[at] as number);
  }

  /** Visits, in any order, the items that start with `key` in all files' lists of this name. */
  lookUp(name: IndexName, key: number, visit: EntryVisitor): void {
    const width = ENTRY_WIDTHS[name];
    for (let place = 0; place < this.segments.length; place++) {
      const index = (this.segments[place] as Segment).index(name);
      const page = index.pageOf(key);
      const bucket = index.bucketIn(key);
      for (let at = page[bucket] as number; at < (page[bucket + 1] as number); at += width) {
        const id = page[at + 1] as number;
        if (page[at] !== key || this.#segments[id] !== place) continue;
        const file = this.#files[id] as number;
        if (file >= 0 && visit(file, page, at + 2) === false) return;
      }
    }
  }

  changesTo(later: Listing): FileChanges {
    const { paths, keys } = this;
    if (paths === later.paths)
      return { later, ids: this.ids, changed: changedPairs(keys, later.keys), removed: [] };
    const changes: FileChanges = { later, ids: new Int32Array(later.paths.length), changed: [], removed: [] };
    const [{ ids }, { paths: laterPaths, keys: laterKeys }] = [this, later];
    let lastFree = -1;
    for (let from = 0, to = 0; from < paths.length || to < laterPaths.length; ) {
      if (paths[from] === laterPaths[to]) {
        if (keys[from * 2] !== laterKeys[to * 2] || keys[from * 2 + 1] !== laterKeys[to * 2 + 1])
          changes.changed.push(to);
        changes.ids[to++] = ids[from++] as number;
        continue;
      }
      const [old, now] = [paths[from], laterPaths[to]];
      if (old !== undefined && (now === undefined || old < now)) changes.removed.push(from++);
      else {
        do lastFree++;
        while (this.fileOf(lastFree) >= 0);
        changes.changed.push(to);
        changes.ids[to++] = lastFree;
      }
    }
    return changes;
  }

  /**
   * Returns a set with newer links on top. In-memory segments of similar size are
   * merged, so that they stay few.
   */
  with(listing: LinkedFiles, newer: readonly FileLinks[]): LinkSet {
    const segments = [...this.segments];
    let rows = newer;
    for (let last = segments.at(-1); last instanceof MemorySegment; last = segments.at(-1)) {
      if (last.rows.length > rows.length * 2) break;
      const replaced = new Set(rows.map(({ header }) => header.id));
      rows = [...last.rows.filter(({ header }) => !replaced.has(header.id)), ...rows];
      segments.pop();
    }
    return new LinkSet(listing, rows.length > 0 ? [...segments, new MemorySegment(rows)] : segments, this);
  }

  #rowOf(file: FileId): number {
    return this.#rows[this.ids[file] as number] as number;
  }
}

function countIds(ids: Int32Array): number {
  let last = -1;
  for (let at = 0; at < ids.length; at++) if ((ids[at] as number) > last) last = ids[at] as number;
  return last + 1;
}

/** Ids past the end of `places` belong to removed files, and a typed array ignores those writes. */
function invertInto(places: Int32Array, ids: Int32Array): void {
  for (let at = 0; at < ids.length; at++) places[ids[at] as number] = at;
}

function fillAt(values: Int8Array, ids: Int32Array, value: number): void {
  for (let at = 0; at < ids.length; at++) values[ids[at] as number] = value;
}
