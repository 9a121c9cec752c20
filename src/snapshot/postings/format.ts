import type { BlockFile, BlockWriter, RecordList } from "../../core/blocks.js";
import { lowerBound, NumberList } from "../../core/numbers.js";

/**
 * A posting says how often a term occurs in one chunk of one document. In memory, postings are runs of these four
 * numbers in one array. In a segment they are sorted by term and cut into records, each a series of
 *
 *     term (less the one before)   byte length   { document (less the one before)  chunk  count }...
 *
 * with every number a varint. A term never spans two records, and the first term of each is listed apart.
 */
export const POSTING_WIDTH = 4;

/** One term's postings in one segment. */
export interface PostingList {
  bytes: Uint8Array;
  start: number;
  end: number;
  /** Reads the varint at `start` and moves past it. */
  varint(): number;
}

/** The target size of a record. A lookup reads and verifies one record, and the list of records stays in memory. */
const RECORD_BYTES = 1536;
const MAX_VARINT_BYTES = 5;

class ByteList {
  bytes = new Uint8Array(RECORD_BYTES * 2);
  length = 0;

  varint(value: number): void {
    this.#reserve(MAX_VARINT_BYTES);
    let rest = value;
    for (; rest > 127; rest >>>= 7) this.bytes[this.length++] = (rest & 127) | 128;
    this.bytes[this.length++] = rest;
  }

  append(other: ByteList): void {
    this.#reserve(other.length);
    for (let at = 0; at < other.length; at++) this.bytes[this.length++] = other.bytes[at] as number;
  }

  #reserve(extra: number): void {
    if (this.length + extra <= this.bytes.length) return;
    const larger = new Uint8Array((this.length + extra) * 2);
    larger.set(this.bytes);
    this.bytes = larger;
  }
}

/** Writes postings, which must arrive sorted by term and then by document. */
export class PostingsWriter {
  readonly #records: ReturnType<BlockWriter["startRecords"]>;
  readonly #firstTerms = new NumberList();
  readonly #record = new ByteList();
  readonly #list = new ByteList();
  #lastTerm = 0;
  #lastDocument = 0;

  constructor(private readonly writer: BlockWriter) {
    this.#records = writer.startRecords("postings");
  }

  add(document: number, chunk: number, count: number): void {
    this.#list.varint(document - this.#lastDocument);
    this.#list.varint(chunk);
    this.#list.varint(count);
    this.#lastDocument = document;
  }

  /** Ends a list, assigning the postings added since the last call to this term. */
  endTerm(term: number): void {
    const [record, list] = [this.#record, this.#list];
    if (list.length === 0) return;
    if (record.length + list.length > RECORD_BYTES) this.#endRecord();
    if (record.length === 0) this.#firstTerms.push(term);
    record.varint(record.length === 0 ? 0 : term - this.#lastTerm);
    record.varint(list.length);
    record.append(list);
    this.#lastTerm = term;
    list.length = this.#lastDocument = 0;
  }

  end(): void {
    this.#endRecord();
    this.#records.end();
    this.writer.add("first terms", this.#firstTerms.filled);
  }

  #endRecord(): void {
    if (this.#record.length > 0) this.#records.add(this.#record.bytes.subarray(0, this.#record.length));
    this.#record.length = 0;
  }
}

/** Steps through a segment's terms in order, from one of its records on. */
export class TermCursor implements PostingList {
  /** The current term, or infinity after the last one. */
  term = 0;
  bytes: Uint8Array = new Uint8Array(0);
  start = 0;
  end = 0;

  constructor(
    private readonly firstTerms: Uint32Array,
    private readonly records: RecordList,
    private nextRecord = 0,
  ) {
    this.advance();
  }

  advance(): void {
    if (this.end === this.bytes.length) {
      this.term = this.firstTerms[this.nextRecord] ?? Number.POSITIVE_INFINITY;
      if (this.nextRecord === this.records.length) return;
      this.bytes = this.records.at(this.nextRecord++);
      this.end = 0;
    }
    this.start = this.end;
    this.term += this.varint();
    const length = this.varint();
    this.end = this.start + length;
  }

  varint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.start++] as number;
      value |= (byte & 127) << shift;
      if (byte < 128) return value >>> 0;
    }
  }
}

/** Looks up the posting lists of one segment. */
export class PostingsReader {
  readonly #firstTerms: Uint32Array;
  readonly #records: RecordList;

  constructor(file: BlockFile) {
    this.#firstTerms = file.uint32("first terms");
    this.#records = file.records("postings");
  }

  terms(): TermCursor {
    return new TermCursor(this.#firstTerms, this.#records);
  }

  prefetch(term: number): void {
    const record = this.#recordOf(term);
    if (record >= 0) this.#records.prefetch(record);
  }

  /** Finds a term's postings with one read. */
  listOf(term: number): PostingList | undefined {
    const record = this.#recordOf(term);
    if (record < 0) return undefined;
    const cursor = new TermCursor(this.#firstTerms, this.#records, record);
    while (cursor.term < term && cursor.end < cursor.bytes.length) cursor.advance();
    return cursor.term === term ? cursor : undefined;
  }

  /** The only record that can have the term, or -1. */
  #recordOf(term: number): number {
    return lowerBound(this.#firstTerms, term + 1) - 1;
  }
}
