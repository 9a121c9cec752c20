import {
  type BlockFile,
  type BlockWriter,
  bytesOf,
  int32Of,
  type RecordList,
  textOf,
} from "../core/blocks.js";
import type { FileId } from "../core/files.js";
import type { Steps } from "../core/steps.js";
import { type ImportCounts, LISTS, type ListName } from "../graph/file-links.js";
import { KeyIndex, paginate } from "../graph/key-index.js";
import { LinkSet, type Listing } from "../graph/link-set.js";
import { ENTRY_WIDTHS, entriesOf, type IndexName, type Segment } from "../graph/segment.js";

// A stored graph is a base segment, and perhaps a delta of the files that were linked since. Each is a block file
// with columns, a record list for each list, the pages of each reverse index, and the listing of the whole graph.

/** What a segment says of the whole graph, as of its writing. */
export interface GraphSummary {
  /** Tells this write from any other. */
  name: string;
  /** A delta has the name of its base. */
  base?: string;
  imports: ImportCounts;
  /** False for a delta whose graph has the paths of its base. */
  hasPaths: boolean;
}

type Field = Parameters<Segment["field"]>[0];

const ROWS_PER_STEP = 128;
const PATHS_PER_RECORD = 4096;
const MAX_REMEMBERED_BYTES = 24 * 1024 * 1024;
/** What a typed array takes beside its contents. */
const ARRAY_BYTES = 200;

/** Reads each part of a segment's file when it is first needed. */
export class StoredSegment implements Segment {
  readonly summary: GraphSummary;
  readonly ids: Int32Array;
  readonly #columns: Partial<Record<Field, Int32Array>> = {};
  readonly #lists: Partial<Record<ListName, RecordList>> = {};
  readonly #indexes: Partial<Record<IndexName, KeyIndex>> = {};

  constructor(readonly file: BlockFile) {
    this.summary = file.json("summary");
    this.ids = file.int32("ids");
  }

  field(name: Field, row: number): number {
    this.#columns[name] ??= this.file.int32(name);
    return this.#columns[name][row] as number;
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
    this.#indexes[name] = new KeyIndex({ ...pages, at: (page) => int32Of(pages.at(page)) });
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
  writer.add("file ids", set.ids);
  writer.add("file keys", set.keys);
  const paths = writer.startRecords("paths");
  for (let record = 0; summary.hasPaths && record * PATHS_PER_RECORD < set.paths.length; record++) {
    paths.add(Buffer.from(joinPaths(set.paths, record)));
    yield;
  }
  paths.end();
  for (const name of ["namespace", "symbolCount"] as const) {
    writer.add(
      name,
      files.map((file) => set.field(name, file)),
    );
    yield;
  }
  for (const name of LISTS) {
    const listAt = remembered((row) => set.list(name, files[row] as FileId));
    const records = writer.startRecords(name);
    yield* forEachInSteps(files.length, (row) => records.add(listAt(row)));
    records.end();
    if (!(name in ENTRY_WIDTHS)) continue;
    const index = writer.startRecords(`by ${name}`);
    yield* paginate(entriesOf(name as IndexName, ids, listAt), index.add);
    index.end();
  }
}

/** Keeps the first lists that it reads, which in most graphs are all. Rows must first be asked for in order. */
function remembered(read: (row: number) => Int32Array): (row: number) => Int32Array {
  const lists: Int32Array[] = [];
  let room = MAX_REMEMBERED_BYTES;
  return (row) => {
    if (row < lists.length) return lists[row] as Int32Array;
    const list = read(row);
    room -= list.byteLength + ARRAY_BYTES;
    if (room >= 0) lists.push(list);
    return list;
  };
}

function* forEachInSteps(count: number, visit: (index: number) => unknown): Steps<void> {
  for (let index = 0; index < count; index++) {
    visit(index);
    if (index % ROWS_PER_STEP === 0) yield;
  }
}

/** The links that a base and its delta hold. The set shares those arrays of `current` that have not changed. */
export function openLinks(base: StoredSegment, delta: StoredSegment | undefined, current: Listing): LinkSet {
  const { file, summary } = delta ?? base;
  const records = (summary.hasPaths ? file : base.file).records("paths");
  const texts = Array.from({ length: records.length }, (_, record) => textOf(records.at(record)));
  const [ids, keys] = [file.int32("file ids"), file.int32("file keys")];
  const hasSamePaths =
    ids.length === current.paths.length &&
    texts.every((text, record) => text === joinPaths(current.paths, record));
  const listing = {
    paths: hasSamePaths ? current.paths : texts.flatMap((text) => text.split("\0")),
    keys: Buffer.compare(bytesOf(keys), bytesOf(current.keys)) === 0 ? current.keys : keys,
  };
  return new LinkSet({ ...listing, ids, imports: summary.imports }, delta ? [base, delta] : [base]);
}

function joinPaths(paths: readonly string[], record: number): string {
  return paths.slice(record * PATHS_PER_RECORD, (record + 1) * PATHS_PER_RECORD).join("\0");
}
