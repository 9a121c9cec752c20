/**
 * A posting says how often a term occurs in one chunk of one content. In memory, postings are runs of
 * four numbers in one array. On disk they are sorted by term and cut into blocks, each a series of
 *
 *     term (less the one before)   byte length   { content (less the one before)  chunk  count }...
 *
 * with every number a varint. A term never spans two blocks.
 */
export const POSTING_WIDTH = 4;

export interface Block {
  firstTerm: number;
  bytes: Uint8Array;
}

export type PostingVisitor = (term: number, content: number, chunk: number, count: number) => void;

/** Just under a page of the database. */
const BLOCK_BYTES = 3600;
const [TERM, CONTENT] = [0, 1];
const DIGIT_BITS = 11;
const DIGIT_MASK = 2 ** DIGIT_BITS - 1;

class ByteWriter {
  bytes = new Uint8Array(BLOCK_BYTES * 2);
  length = 0;

  varint(value: number): void {
    this.#reserve(5);
    let rest = value;
    for (; rest > 127; rest >>>= 7) this.bytes[this.length++] = (rest & 127) | 128;
    this.bytes[this.length++] = rest;
  }

  append(other: ByteWriter): void {
    this.#reserve(other.length);
    for (let i = 0; i < other.length; i++) this.bytes[this.length++] = other.bytes[i] as number;
  }

  #reserve(extra: number): void {
    if (this.length + extra <= this.bytes.length) return;
    const larger = new Uint8Array((this.length + extra) * 2);
    larger.set(this.bytes);
    this.bytes = larger;
  }
}

/** It writes over `postings`. */
export function encodeBlocks(postings: Uint32Array): Block[] {
  const sorted = sortedBy(isSortedBy(postings, CONTENT) ? postings : sortedBy(postings, CONTENT), TERM);
  const blocks: Block[] = [];
  const block = new ByteWriter();
  const list = new ByteWriter();
  let firstTerm = 0;
  let previousTerm = 0;
  const flush = (): void => {
    if (block.length > 0) blocks.push({ firstTerm, bytes: block.bytes.slice(0, block.length) });
    block.length = 0;
  };
  for (let at = 0; at < sorted.length; ) {
    const term = sorted[at] as number;
    list.length = 0;
    for (let content = 0; at < sorted.length && sorted[at] === term; at += POSTING_WIDTH) {
      list.varint((sorted[at + CONTENT] as number) - content);
      list.varint(sorted[at + 2] as number);
      list.varint(sorted[at + 3] as number);
      content = sorted[at + CONTENT] as number;
    }
    if (block.length + list.length > BLOCK_BYTES) flush();
    if (block.length === 0) firstTerm = previousTerm = term;
    block.varint(term - previousTerm);
    block.varint(list.length);
    block.append(list);
    previousTerm = term;
  }
  flush();
  return blocks;
}

/** Visits the postings of one term, or of all terms. A content's postings for a term come together. */
export function decodeBlock(
  { firstTerm, bytes }: Block,
  wanted: number | "all",
  visit: PostingVisitor,
): void {
  let position = 0;
  const varint = (): number => {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = bytes[position++] ?? 0;
      value |= (byte & 127) << shift;
      if (byte < 128) return value >>> 0;
    }
  };
  for (let term = firstTerm; position < bytes.length; ) {
    term += varint();
    const end = Math.min(varint() + position, bytes.length);
    if (wanted !== "all" && term > wanted) return;
    if (wanted !== "all" && term < wanted) position = end;
    for (let content = 0; position < end; ) {
      content += varint();
      visit(term, content, varint(), varint());
    }
  }
}

function isSortedBy(postings: Uint32Array, field: number): boolean {
  for (let at = field + POSTING_WIDTH; at < postings.length; at += POSTING_WIDTH)
    if ((postings[at] as number) < (postings[at - POSTING_WIDTH] as number)) return false;
  return true;
}

/** A stable radix sort. It moves the postings themselves, as following their indexes would miss the cache each time. */
function sortedBy(postings: Uint32Array, field: number): Uint32Array {
  let from = new Int32Array(postings.buffer, postings.byteOffset, postings.length);
  let to: Int32Array<ArrayBufferLike> = new Int32Array(from.length);
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    const starts = new Int32Array(DIGIT_MASK + 2);
    for (let at = field; at < from.length; at += POSTING_WIDTH)
      (starts[(((from[at] as number) >>> shift) & DIGIT_MASK) + 1] as number) += POSTING_WIDTH;
    for (let digit = 1; digit < starts.length; digit++)
      (starts[digit] as number) += starts[digit - 1] as number;
    for (let at = 0; at < from.length; at += POSTING_WIDTH) {
      const digit = ((from[at + field] as number) >>> shift) & DIGIT_MASK;
      const place = starts[digit] as number;
      starts[digit] = place + POSTING_WIDTH;
      to[place] = from[at] as number;
      to[place + 1] = from[at + 1] as number;
      to[place + 2] = from[at + 2] as number;
      to[place + 3] = from[at + 3] as number;
    }
    [from, to] = [to, from];
  }
  return new Uint32Array(from.buffer, from.byteOffset, from.length);
}
