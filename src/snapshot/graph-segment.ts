import { type BlockFile, type BlockWriter, int32Of, type RecordList } from "../core/blocks.js";
import { countLeading } from "../core/collections.js";
import type { CorpusFile, FileId } from "../core/files.js";
import type { Listed } from "../core/lists.js";
import type { Steps } from "../core/steps.js";
import { contentOf, type ImportCounts, LISTS, type ListName } from "../graph/file-links.js";
import { KeyIndex } from "../graph/key-index.js";
import { LinkSet } from "../graph/link-set.js";
import { ENTRY_WIDTHS, type IndexName, invert, type Segment } from "../graph/segment.js";

// A stored graph is a base segment, and perhaps a delta of the files that were linked since. Each is a block file
// with rows in the order of their paths: columns, a record list for each list, and the pages of each reverse index.

/** What a segment says of the whole graph, as of its writing. */
export interface GraphSummary {
  /** Tells this write from any other. */
  name: string;
  /** A random name of the base, which its deltas repeat. */
  base: string;
  /** See `parsersOf`. */
  parsers: Record<string, string>;
  imports: ImportCounts;
  /** The link ids of the base's files that are gone. */
  removed: number[];
}

type Field = Parameters<Segment["field"]>[0];

const ROWS_PER_STEP = 128;

/** Reads each part of a segment's file when it is first needed. */
export class StoredSegment implements Segment {
  readonly summary: GraphSummary;
  readonly ids: Int32Array;
  readonly #columns: Partial<Record<Field, ArrayLike<number>>> = {};
  readonly #lists: Partial<Record<ListName, RecordList>> = {};
  readonly #indexes: Partial<Record<IndexName, KeyIndex>> = {};

  constructor(private readonly file: BlockFile) {
    this.summary = file.json("summary");
    this.ids = file.int32("ids");
  }

  /** By row. They are read anew each time, since only opening needs them. */
  readPaths(): string[] {
    return this.ids.length === 0 ? [] : this.file.text("paths").split("\0");
  }

  column(name: Field): ArrayLike<number> {
    this.#columns[name] ??= name === "content" ? this.file.float64(name) : this.file.int32(name);
    return this.#columns[name];
  }

  field(name: Field, row: number): number {
    return this.column(name)[row] as number;
  }

  list(name: ListName, row: number): Int32Array {
    this.#lists[name] ??= this.file.records(name);
    return int32Of(this.#lists[name].at(row));
  }

  index(name: IndexName): KeyIndex {
    return this.#indexes[name] ?? this.#openIndex(name);
  }

  #openIndex(name: IndexName): KeyIndex {
    const pages = this.file.records(`by ${name}`);
    this.#indexes[name] = new KeyIndex({ length: pages.length, at: (page) => int32Of(pages.at(page)) });
    return this.#indexes[name];
  }
}

/** Writes the links of some of a set's files, which are in order. */
export function* writeSegment(
  writer: BlockWriter,
  set: LinkSet,
  files: Int32Array,
  summary: GraphSummary,
): Steps<void> {
  const ids = files.map((file) => set.ids[file] as number);
  writer.addJson("summary", summary);
  writer.add("ids", ids);
  writer.add("paths", Array.from(files, (file) => (set.files[file] as Listed).path).join("\0"));
  for (const name of ["content", "namespace", "symbolCount"] as const) {
    yield;
    const column = name === "content" ? new Float64Array(files) : new Int32Array(files);
    writer.add(
      name,
      column.map((file) => set.field(name, file)),
    );
  }
  for (const name of LISTS) {
    const records = writer.startRecords(name);
    const copy = (row: number): Int32Array => {
      const list = set.list(name, files[row] as FileId);
      records.add(list);
      return list;
    };
    const pages = name in ENTRY_WIDTHS ? yield* invert(name as IndexName, ids, copy) : undefined;
    if (!pages) yield* forEachInSteps(files.length, copy);
    records.end();
    if (!pages) continue;
    const index = writer.startRecords(`by ${name}`);
    yield* forEachInSteps(pages.length, (page) => index.add(pages.at(page)));
    index.end();
  }
}

function* forEachInSteps(count: number, visit: (index: number) => unknown): Steps<void> {
  for (let index = 0; index < count; index++) {
    visit(index);
    if (index % ROWS_PER_STEP === 0) yield;
  }
}

/** The stored files, in the order of their paths. */
interface Listing {
  paths: string[];
  ids: Int32Array;
  contents: ArrayLike<number>;
}

/**
 * The links that a base and its delta hold. The set's list shares the items of `current` that have not changed, and is
 * that very list if nothing has.
 */
export function openLinks(
  base: StoredSegment,
  delta: StoredSegment | undefined,
  current: readonly CorpusFile[],
): LinkSet {
  const listing = delta
    ? mergeListings(listingOf(base), listingOf(delta), delta.summary.removed)
    : listingOf(base);
  const { imports } = (delta ?? base).summary;
  return new LinkSet(
    { files: matchFiles(listing, current), ids: listing.ids, imports },
    delta ? [base, delta] : [base],
  );
}

function listingOf(segment: StoredSegment): Listing {
  return { paths: segment.readPaths(), ids: segment.ids, contents: segment.column("content") };
}

function mergeListings(base: Listing, delta: Listing, removed: readonly number[]): Listing {
  const dropped = new Set([...removed, ...delta.ids]);
  const most = base.ids.length + delta.ids.length;
  const [paths, ids, contents] = [[] as string[], new Int32Array(most), new Float64Array(most)];
  const take = (from: Listing, row: number): void => {
    ids[paths.length] = from.ids[row] as number;
    contents[paths.length] = from.contents[row] as number;
    paths.push(from.paths[row] as string);
  };
  let row = 0;
  const keepUpTo = (end: number): void => {
    for (; row < end; row++) if (!dropped.has(base.ids[row] as number)) take(base, row);
  };
  for (const [at, path] of delta.paths.entries()) {
    keepUpTo(countLeading(base.paths, (each) => each < path));
    take(delta, at);
  }
  keepUpTo(base.ids.length);
  return { paths, ids: ids.subarray(0, paths.length), contents };
}

function matchFiles({ paths, contents }: Listing, current: readonly CorpusFile[]): readonly Listed[] {
  let same = 0;
  while (same < paths.length && isSame(current[same], paths[same], contents[same])) same++;
  if (same === paths.length && same === current.length) return current;
  const files: Listed[] = current.slice(0, same);
  for (let row = same, at = same; row < paths.length; row++) {
    const path = paths[row] as string;
    while (at < current.length && (current[at] as CorpusFile).path < path) at++;
    files.push(isSame(current[at], path, contents[row]) ? (current[at++] as CorpusFile) : { path });
  }
  return files;
}

function isSame(
  file: CorpusFile | undefined,
  path: string | undefined,
  content: number | undefined,
): boolean {
  return file !== undefined && file.path === path && contentOf(file.hash) === content;
}
