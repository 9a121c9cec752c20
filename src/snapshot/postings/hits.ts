import { sum } from "../../core/collections.js";
import type { FileId } from "../../core/files.js";
import { bm25 } from "../../text/bm25.js";
import type { UsedSegment } from "../documents.js";
import { NONE } from "../documents.js";
import type { Segment } from "../segment.js";
import type { PostingList } from "./format.js";
import type { Statistics } from "./statistics.js";

/** The range of one term's hits within all hits of a query. */
export interface HitRange {
  start: number;
  end: number;
}

/** A posting takes three bytes at least. */
const MIN_POSTING_BYTES = 3;

/** The decoded postings of a query's terms, in columns. A hit is one term's postings in one file. */
export class Hits {
  /** One range for each term. */
  readonly ranges: HitRange[] = [];
  /** The columns by hit: the file, the term's index, and the term's count in the file. */
  readonly files: Int32Array;
  readonly terms: Int32Array;
  readonly counts: Int32Array;
  /** By hit, where its postings start. They end where the next hit's start. */
  readonly starts: Int32Array;
  /**
   * These link each file's hits into a list: `lastOf` gives a file's last hit, and `earlier` the hit before that one.
   * Both hold the index plus one, so that 0 ends the list.
   */
  readonly lastOf: Int32Array;
  readonly earlier: Int32Array;
  /** The columns by posting: the chunk's index in its file, and BM25 without the term's weight. */
  readonly chunks: Int32Array;
  readonly weights: Float64Array;
  #hitCount = 0;
  #postingCount = 0;

  /** A term with more than `maxPostings` gets no hits. */
  constructor(
    termIds: readonly number[],
    used: readonly UsedSegment<Segment>[],
    private readonly statistics: Statistics,
    maxPostings = Number.POSITIVE_INFINITY,
  ) {
    for (const term of termIds) for (const { segment } of used) segment.postings.prefetch(term);
    const lists = termIds.map((term) => used.map(({ segment }) => segment.postings.listOf(term)));
    const sizeOf = (list: PostingList | undefined): number =>
      list ? (list.end - list.start) / MIN_POSTING_BYTES : 0;
    const fileCount = statistics.isSource.length;
    // Memory that is never written to costs nothing, so upper bounds will do.
    const bounds = lists.map((ofTerm) => Math.min(maxPostings + 1, Math.ceil(sum(ofTerm, sizeOf))));
    const [postings, hits] = [sum(bounds, Number), sum(bounds, (bound) => Math.min(fileCount, bound))];
    this.files = new Int32Array(hits);
    this.terms = new Int32Array(hits);
    this.counts = new Int32Array(hits);
    this.starts = new Int32Array(hits + 1);
    this.earlier = new Int32Array(hits);
    this.lastOf = new Int32Array(fileCount);
    this.chunks = new Int32Array(postings);
    this.weights = new Float64Array(postings);
    for (const [term, ofTerm] of lists.entries()) {
      const [start, first] = [this.#hitCount, this.#postingCount];
      const limit = first + (bounds[term] as number);
      for (const [at, list] of ofTerm.entries())
        if (list) this.#decode(list, term, used[at] as UsedSegment<Segment>, limit);
      // A list's size includes dead documents, so the limit is checked after decoding, to match a fresh index.
      if (this.#postingCount - first > maxPostings) this.#rollBack(start, first);
      this.ranges.push({ start, end: this.#hitCount });
    }
  }

  #rollBack(hitCount: number, postingCount: number): void {
    for (let hit = hitCount; hit < this.#hitCount; hit++) {
      this.lastOf[this.files[hit] as number] = this.earlier[hit] as number;
      this.counts[hit] = 0;
    }
    [this.#hitCount, this.#postingCount] = [hitCount, postingCount];
  }

  /** This is the innermost loop of a search, so the varint decoding is inlined by hand. */
  #decode(
    { bytes, start, end }: PostingList,
    term: number,
    { segment, files: fileOf }: UsedSegment<Segment>,
    limit: number,
  ): void {
    const { files, terms, counts, starts, lastOf, earlier, chunks, weights } = this;
    const { totals } = this.statistics;
    const { chunkStarts, chunkLengths } = segment;
    const scale = totals.chunks / totals.text;
    let hit = this.#hitCount - 1;
    let posting = this.#postingCount;
    let file = NONE;
    let firstChunk = 0;
    for (let at = start, document = 0; at < end && posting < limit; ) {
      const isFirst = at === start;
      let step = bytes[at++] as number;
      if (step > 127) step = longVarint(bytes, at - 1);
      while ((bytes[at - 1] as number) > 127) at++;
      let chunk = bytes[at++] as number;
      if (chunk > 127) chunk = longVarint(bytes, at - 1);
      while ((bytes[at - 1] as number) > 127) at++;
      let count = bytes[at++] as number;
      if (count > 127) count = longVarint(bytes, at - 1);
      while ((bytes[at - 1] as number) > 127) at++;
      if (step > 0 || isFirst) {
        document += step;
        file = fileOf[document] as number;
        if (file === NONE) continue;
        files[++hit] = file;
        terms[hit] = term;
        earlier[hit] = lastOf[file] as number;
        lastOf[file] = hit + 1;
        firstChunk = chunkStarts[document] as number;
      }
      if (file === NONE) continue;
      (counts[hit] as number) += count;
      chunks[posting] = chunk;
      weights[posting++] = bm25(count, (chunkLengths[firstChunk + chunk] as number) * scale);
      starts[hit + 1] = posting;
    }
    this.#hitCount = hit + 1;
    this.#postingCount = posting;
  }
}

/** The original files that have a term. */
export function filesWith(term: number, used: readonly UsedSegment<Segment>[]): FileId[] {
  const found = new Set<FileId>();
  for (const { segment, files } of used) {
    const list = segment.postings.listOf(term);
    for (let document = 0; list && list.start < list.end; list.varint(), list.varint()) {
      document += list.varint();
      found.add(files[document] as number);
    }
  }
  found.delete(NONE);
  return [...found];
}

function longVarint(bytes: Uint8Array, start: number): number {
  let value = 0;
  for (let at = start, shift = 0; ; shift += 7) {
    const byte = bytes[at++] as number;
    value |= (byte & 127) << shift;
    if (byte < 128) return value;
  }
}
