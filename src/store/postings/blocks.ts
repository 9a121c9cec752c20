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

export function encodeBlocks(postings: Uint32Array): Block[] {
  const count = postings.length / POSTING_WIDTH;
  const order = sortedBy(
    postings,
    0,
    sortedBy(
      postings,
      1,
      new Uint32Array(count).map((_, i) => i),
    ),
  );
  const field = (position: number, offset: number): number =>
    postings[(order[position] as number) * POSTING_WIDTH + offset] as number;

  const blocks: Block[] = [];
  const block = new ByteWriter();
  const list = new ByteWriter();
  let firstTerm = 0;
  let previousTerm = 0;
  const flush = (): void => {
    if (block.length > 0) blocks.push({ firstTerm, bytes: block.bytes.slice(0, block.length) });
    block.length = 0;
  };
  for (let position = 0; position < count; ) {
    const term = field(position, 0);
    list.length = 0;
    for (let content = 0; position < count && field(position, 0) === term; position++) {
      list.varint(field(position, 1) - content);
      list.varint(field(position, 2));
      list.varint(field(position, 3));
      content = field(position, 1);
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

/** A stable radix sort of posting numbers by one field, in linear time. */
function sortedBy(postings: Uint32Array, offset: number, initial: Uint32Array): Uint32Array {
  let order = initial;
  for (const shift of [0, 16]) {
    const digitOf = (index: number): number =>
      ((postings[index * POSTING_WIDTH + offset] as number) >>> shift) & 0xffff;
    const starts = new Uint32Array(0x10001);
    for (let i = 0; i < order.length; i++) (starts[digitOf(i) + 1] as number)++;
    for (let digit = 1; digit < starts.length; digit++)
      (starts[digit] as number) += starts[digit - 1] as number;
    const next = new Uint32Array(order.length);
    for (let i = 0; i < order.length; i++) {
      const index = order[i] as number;
      next[(starts[digitOf(index)] as number)++] = index;
    }
    order = next;
  }
  return order;
}
