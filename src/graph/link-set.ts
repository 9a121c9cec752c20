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

/** The files that a set of links is about. */
export interface LinkedFiles extends Listing {
  /** By file, its link id. */
  ids: Int32Array;
  imports: ImportCounts;
}

const NO_FILES: LinkedFiles = {
  paths: [],
  keys: NO_NUMBERS,
  ids: NO_NUMBERS,
  imports: { resolved: 0, unresolved: 0 },
};

/** How a later list of files differs from the one that was linked. */
export interface FileChanges {
  later: Listing;
  /** By file of the later list, its link id. A new file has one that was free. */
  ids: Int32Array;
  /** The files that are new or have another content. */
  changed: FileId[];
  /** Files of the earlier list. */
  removed: FileId[];
}

/** Gets an entry of a reverse index: its file, and the place in `page` of what follows the link id. False stops. */
export type EntryVisitor = (file: FileId, page: Int32Array, at: number) => unknown;

/**
 * The links of one list of files, as a stack of segments. A file's links are its row in the last segment that has
 * one. A file without a row has none, which happens only in a partial graph.
 */
export class LinkSet implements LinkedFiles {
  readonly paths: readonly string[];
  readonly keys: Int32Array;
  readonly ids: Int32Array;
  readonly imports: ImportCounts;
  /** By link id. -1 stands for a file that is gone, and for no segment. */
  readonly #files: Int32Array;
  readonly #segments: Int8Array;
  readonly #rows: Int32Array;

  /** If `earlier` is given, each of its files' rows is in the segments that the two start with, or has a successor here. */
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

  /** The start of a partial graph. */
  static unlinked(paths: readonly string[]): LinkSet {
    return new LinkSet({ ...NO_FILES, paths, ids: new Int32Array(paths.length).map((_, file) => file) });
  }

  /** Whether it was made for this very listing. Another listing may still have no changes. */
  isFor({ paths, keys }: Listing): boolean {
    return paths === this.paths && keys === this.keys;
  }

  /** -1 if no file has the link id. */
  fileOf(id: number): FileId {
    return this.#files[id] ?? -1;
  }

  segmentOf(file: FileId): Segment | undefined {
    const place = this.#segments[this.ids[file] as number] as number;
    return place < 0 ? undefined : this.segments[place];
  }

  /** In order, the files whose rows are not in the first segment. */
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

  /** Visits the items that start with `key` in all files' lists of this name, in no set order. */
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

  /** The set with newer links on top. Segments in memory are merged when they are of like size, so they stay few. */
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

/** Ids past the end of `places` are those of files that are gone, and a typed array ignores them. */
function invertInto(places: Int32Array, ids: Int32Array): void {
  for (let at = 0; at < ids.length; at++) places[ids[at] as number] = at;
}

function fillAt(values: Int8Array, ids: Int32Array, value: number): void {
  for (let at = 0; at < ids.length; at++) values[ids[at] as number] = value;
}
