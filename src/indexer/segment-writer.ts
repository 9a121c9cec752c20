import { type BlockFile, type BlockWriter, blocksInMemory } from "../core/blocks.js";
import { sum } from "../core/collections.js";
import type { Steps } from "../core/steps.js";
import type { DocumentKey, UsedSegment } from "../snapshot/documents.js";
import { type DocumentKeys, DocumentMap, NONE } from "../snapshot/documents.js";
import type { FileTable } from "../snapshot/file-table.js";
import { POSTING_WIDTH, PostingsWriter, type TermCursor } from "../snapshot/postings/format.js";
import type { DocumentRow } from "../snapshot/segment.js";
import { Segment } from "../snapshot/segment.js";
import { Snapshot } from "../snapshot/snapshot.js";
import { FILTER_WIDTHS, TrigramMatrix } from "../snapshot/trigrams.js";
import { SEARCH_SEGMENTS } from "../store/layout.js";
import { codeVersion } from "./code-versions.js";
import type { DocumentTerms } from "./document-terms.js";
import type { SegmentFormat } from "./segment-set.js";

/** All that the index holds of one document. */
export interface IndexedDocument extends DocumentTerms {
  key: DocumentKey;
  /** The trigram filter. A segment that is only used for ranking needs none. */
  filter?: Uint8Array;
  features?: Uint8Array;
}

const DIGIT_BITS = 11;
const DIGIT_MASK = 2 ** DIGIT_BITS - 1;
const TERMS_PER_STEP = 1024;

/** Merging this many postings takes about a second. */
const MAX_MERGED_POSTINGS = 40_000_000;

export function searchSegments(): SegmentFormat<Segment> {
  return {
    kind: SEARCH_SEGMENTS,
    version: codeVersion("segments"),
    read: (file) => new Segment(file),
    merge: mergeSegments,
    maxSize: MAX_MERGED_POSTINGS,
  };
}

export function writeSegment(writer: BlockWriter, documents: readonly IndexedDocument[]): void {
  Segment.writeColumns(
    writer,
    documents.map((document) => ({ ...document, postingCount: document.postings.length / POSTING_WIDTH })),
  );
  writer.addRecords(
    "features",
    documents.map(({ features }) => features ?? new Uint8Array(0)),
  );
  const [sorted, postings] = [sortedByTerm(joinPostings(documents)), new PostingsWriter(writer)];
  for (let at = 0; at < sorted.length; at += POSTING_WIDTH) {
    postings.add(sorted[at + 1] as number, sorted[at + 2] as number, sorted[at + 3] as number);
    if (sorted[at + POSTING_WIDTH] !== sorted[at]) postings.endTerm((sorted[at] as number) >>> 0);
  }
  postings.end();
  for (const width of FILTER_WIDTHS) {
    const own = [...documents.keys()].filter((at) => documents[at]?.filter?.length === 2 ** width / 8);
    const matrix = new TrigramMatrix(width, Int32Array.from(own));
    const bits = matrix.emptyBits();
    for (const [column, at] of own.entries()) {
      const filter = documents[at]?.filter as Uint8Array;
      TrigramMatrix.forEachBit(filter, 0, filter.length, (row) => matrix.set(bits, row, column));
    }
    matrix.write(writer, bits);
  }
}

/** A snapshot whose only segment is never stored. */
export function snapshotInMemory(
  table: FileTable,
  keys: DocumentKeys,
  documents: readonly IndexedDocument[],
): Snapshot {
  const segment = new Segment(blocksInMemory((writer) => writeSegment(writer, documents)));
  return new Snapshot(table, new DocumentMap(keys, [segment]));
}

/** Merges the live documents of several segments into one. It holds one record of each segment in memory. */
export function* mergeSegments(writer: BlockWriter, used: readonly UsedSegment<Segment>[]): Steps<void> {
  const rows: DocumentRow[] = [];
  const renumbered = used.map(({ segment, files }) =>
    files.map((file, document) => (file === NONE ? NONE : rows.push(segment.rowOf(document)) - 1)),
  );
  Segment.writeColumns(writer, rows);
  const features = writer.startRecords("features");
  for (const { segment, files } of used) {
    for (const [document, file] of files.entries()) {
      if (file !== NONE) features.add(segment.featuresOf(document));
      if (document % 256 === 0) yield;
    }
  }
  features.end();
  yield* mergePostings(
    writer,
    used.map(({ segment }) => segment.postings.terms()),
    renumbered,
  );
  for (const width of FILTER_WIDTHS)
    yield* mergeTrigrams(
      writer,
      width,
      used.map(({ segment }) => segment.file),
      renumbered,
    );
}

function* mergePostings(
  writer: BlockWriter,
  cursors: readonly TermCursor[],
  renumbered: readonly Int32Array[],
): Steps<void> {
  const postings = new PostingsWriter(writer);
  while (copyTerms(cursors, renumbered, postings)) yield;
  postings.end();
}

/** Copies the next few terms, and returns whether any may be left. */
function copyTerms(
  cursors: readonly TermCursor[],
  renumbered: readonly Int32Array[],
  postings: PostingsWriter,
): boolean {
  for (let step = 0; step < TERMS_PER_STEP; step++) {
    let term = Number.POSITIVE_INFINITY;
    for (const cursor of cursors) if (cursor.term < term) term = cursor.term;
    if (term === Number.POSITIVE_INFINITY) return false;
    for (let at = 0; at < cursors.length; at++) {
      const cursor = cursors[at] as TermCursor;
      if (cursor.term !== term) continue;
      const numbers = renumbered[at] as Int32Array;
      for (let document = 0; cursor.start < cursor.end; ) {
        document += cursor.varint();
        const chunk = cursor.varint();
        const count = cursor.varint();
        if (numbers[document] !== NONE) postings.add(numbers[document] as number, chunk, count);
      }
      cursor.advance();
    }
    postings.endTerm(term);
  }
  return true;
}

function* mergeTrigrams(
  writer: BlockWriter,
  width: number,
  files: readonly BlockFile[],
  renumbered: readonly Int32Array[],
): Steps<void> {
  const documents: number[] = [];
  const sources = files.map((file, at) => {
    const source = TrigramMatrix.read(file, width);
    const columns = source.documents.map((document) => {
      const number = renumbered[at]?.[document] as number;
      return number === NONE ? NONE : documents.push(number) - 1;
    });
    return { file, source, columns };
  });
  const matrix = new TrigramMatrix(width, Int32Array.from(documents));
  const bits = matrix.emptyBits();
  for (const { file, source, columns } of sources) {
    yield* source.forEachStored(file, (row, column) => {
      if (columns[column] !== NONE) matrix.set(bits, row, columns[column] as number);
    });
  }
  matrix.write(writer, bits);
}

/** Concatenates the documents' postings, and fills in each one's document number. */
function joinPostings(documents: readonly IndexedDocument[]): Int32Array {
  const all = new Int32Array(sum(documents, ({ postings }) => postings.length));
  let end = 0;
  for (const [document, { postings }] of documents.entries()) {
    all.set(postings, end);
    for (const last = end + postings.length; end < last; end += POSTING_WIDTH) all[end + 1] = document;
  }
  return all;
}

/** A stable radix sort. It moves the postings themselves, as following their indexes would miss the cache each time. */
function sortedByTerm(postings: Int32Array): Int32Array {
  let from = postings;
  let to: Int32Array = new Int32Array(from.length);
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    const starts = new Int32Array(DIGIT_MASK + 2);
    for (let at = 0; at < from.length; at += POSTING_WIDTH)
      (starts[(((from[at] as number) >>> shift) & DIGIT_MASK) + 1] as number) += POSTING_WIDTH;
    for (let digit = 1; digit < starts.length; digit++)
      (starts[digit] as number) += starts[digit - 1] as number;
    for (let at = 0; at < from.length; at += POSTING_WIDTH) {
      const digit = ((from[at] as number) >>> shift) & DIGIT_MASK;
      const place = starts[digit] as number;
      starts[digit] = place + POSTING_WIDTH;
      to[place] = from[at] as number;
      to[place + 1] = from[at + 1] as number;
      to[place + 2] = from[at + 2] as number;
      to[place + 3] = from[at + 3] as number;
    }
    [from, to] = [to, from];
  }
  return from;
}
