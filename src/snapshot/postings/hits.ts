import { sum } from "../../core/collections.js";
import { bm25 } from "../../text/bm25.js";
import type { UsedSegment } from "../documents.js";
import { NONE } from "../documents.js";
import type { Segment } from "../segment.js";
import type { PostingList } from "./format.js";
import type { Statistics } from "./statistics.js";

/** Where one term's hits lie among a query's. */
export interface HitRange {
  start: number;
  end: number;
}

/** A posting takes three bytes at least. */
const LEAST_POSTING_BYTES = 3;

/** The decoded postings of a query's terms, in columns. A hit is one term's postings in one file. */
export class Hits {
  /** One for each term. */
  readonly ranges: HitRange[] = [];
  /** By hit: its file, its term's place, and how often the file has the term. */
  readonly files: Int32Array;
  readonly terms: Int32Array;
  readonly counts: Int32Array;
  /** By hit, where its postings start. They end where the next hit's start. */
  readonly starts: Int32Array;
  /** By file its last hit, and by hit the file's one before. Each is plus one, so that 0 ends the chain. */
  readonly lastOf: Int32Array;
  readonly earlier: Int32Array;
  /** By posting: its chunk among all of the snapshot's, and BM25 before the term's weight. */
  readonly chunks: Int32Array;
  readonly weights: Float64Array;
  #hitCount = 0;
  #postingCount = 0;

  constructor(
    termIds: readonly number[],
    used: readonly UsedSegment<Segment>[],
    private readonly statistics: Statistics,
  ) {
    const lists = termIds.map((term) => used.map(({ segment }) => segment.postings.listOf(term)));
    const sizeOf = (list: PostingList | undefined): number =>
      list ? (list.end - list.start) / LEAST_POSTING_BYTES : 0;
    const fileCount = statistics.isSource.length;
    // Memory that is never written to costs nothing, so upper bounds will do.
    const postings = Math.ceil(sum(lists, (ofTerm) => sum(ofTerm, sizeOf)));
    const hits = Math.ceil(sum(lists, (ofTerm) => Math.min(fileCount, sum(ofTerm, sizeOf))));
    this.files = new Int32Array(hits);
    this.terms = new Int32Array(hits);
    this.counts = new Int32Array(hits);
    this.starts = new Int32Array(hits + 1);
    this.earlier = new Int32Array(hits);
    this.lastOf = new Int32Array(fileCount);
    this.chunks = new Int32Array(postings);
    this.weights = new Float64Array(postings);
    for (const [term, ofTerm] of lists.entries()) {
      const start = this.#hitCount;
      for (const [at, list] of ofTerm.entries())
        if (list) this.#decode(list, term, used[at] as UsedSegment<Segment>);
      this.ranges.push({ start, end: this.#hitCount });
    }
  }

  /** The innermost loop of a search, so it is written out flat. */
  #decode(
    { bytes, start, end }: PostingList,
    term: number,
    { segment, files: fileOf }: UsedSegment<Segment>,
  ): void {
    const { files, terms, counts, starts, lastOf, earlier, chunks, weights } = this;
    const { chunkStarts, totals } = this.statistics;
    const { chunkStarts: ownStarts, chunkLengths } = segment;
    const scale = totals.chunks / totals.text;
    let hit = this.#hitCount - 1;
    let posting = this.#postingCount;
    let file = NONE;
    let firstChunk = 0;
    let firstOwnChunk = 0;
    for (let at = start, document = 0; at < end; ) {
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
        firstChunk = chunkStarts[file] as number;
        firstOwnChunk = ownStarts[document] as number;
      }
      if (file === NONE) continue;
      (counts[hit] as number) += count;
      chunks[posting] = firstChunk + chunk;
      weights[posting++] = bm25(count, (chunkLengths[firstOwnChunk + chunk] as number) * scale);
      starts[hit + 1] = posting;
    }
    this.#hitCount = hit + 1;
    this.#postingCount = posting;
  }
}

function longVarint(bytes: Uint8Array, start: number): number {
  let value = 0;
  for (let at = start, shift = 0; ; shift += 7) {
    const byte = bytes[at++] as number;
    value |= (byte & 127) << shift;
    if (byte < 128) return value;
  }
}
