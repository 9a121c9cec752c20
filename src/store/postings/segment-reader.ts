import { countLeading } from "../../core/collections.js";
import type { Connection } from "../sqlite.js";
import type { Block } from "./blocks.js";
import { longNumber, type PackedList } from "./hits.js";

/** A segment of up to this many postings is held in memory, once a process has searched it twice. */
const HELD_POSTINGS = 250_000;

/** All of a small segment, with the place of each term's list. */
export interface Held {
  bytes: Uint8Array;
  terms: Uint32Array;
  /** A start and an end for each term. */
  places: Uint32Array;
}

/** Finds terms' lists. Edits leave several small segments, and a query would pay as much for each as for a large one. */
export class SegmentReader {
  /** A segment never changes, and its id is never used again. */
  #held = new Map<number, Held | undefined>();

  /** For use inside the same read. */
  open(index: Connection): (term: number) => PackedList[] {
    const segments = index.all<{ id: number; size: number }>(
      "SELECT id, posting_count AS size FROM segments",
    );
    const earlier = this.#held;
    const heldOf = (id: number, size: number): Held | undefined =>
      earlier.get(id) ?? (earlier.has(id) && size <= HELD_POSTINGS ? readWhole(index, id) : undefined);
    const held = new Map(segments.map(({ id, size }) => [id, heldOf(id, size)]));
    this.#held = held;
    return (term) => {
      const lists: PackedList[] = [];
      for (const [id, whole] of held) {
        const list = whole ? findHeld(whole, term) : findStored(index, id, term);
        if (list) lists.push(list);
      }
      return lists;
    };
  }
}

/** Visits a block's terms for as long as `visit` asks for more. */
function forEachList(
  { firstTerm, bytes }: Block,
  visit: (term: number, start: number, end: number) => boolean,
): void {
  for (let at = 0, term = firstTerm; at < bytes.length; ) {
    term += longNumber(bytes, at);
    while ((bytes[at++] as number) > 127);
    const length = longNumber(bytes, at);
    while ((bytes[at++] as number) > 127);
    if (!visit(term, at, Math.min(at + length, bytes.length))) return;
    at += length;
  }
}

function findStored(index: Connection, segment: number, wanted: number): PackedList | undefined {
  const block = index.get<Block>(
    `SELECT first_term AS firstTerm, block AS bytes FROM postings
     WHERE segment = ? AND first_term <= ? ORDER BY first_term DESC LIMIT 1`,
    segment,
    wanted,
  );
  let list: PackedList | undefined;
  if (!block) return undefined;
  forEachList(block, (term, start, end) => {
    if (term === wanted) list = { bytes: block.bytes, start, end };
    return term < wanted;
  });
  return list;
}

export function findHeld({ bytes, terms, places }: Held, term: number): PackedList | undefined {
  const at = countLeading(terms, (each) => each < term);
  return terms[at] === term
    ? { bytes, start: places[at * 2] as number, end: places[at * 2 + 1] as number }
    : undefined;
}

function readWhole(index: Connection, segment: number): Held {
  const sql =
    "SELECT first_term AS firstTerm, block AS bytes FROM postings WHERE segment = ? ORDER BY first_term";
  return hold(index.all<Block>(sql, segment));
}

export function hold(blocks: readonly Block[]): Held {
  const [terms, places] = [[] as number[], [] as number[]];
  let offset = 0;
  for (const block of blocks) {
    forEachList(block, (term, start, end) => {
      terms.push(term);
      places.push(offset + start, offset + end);
      return true;
    });
    offset += block.bytes.length;
  }
  const bytes = Buffer.concat(blocks.map((block) => block.bytes));
  return { bytes, terms: Uint32Array.from(terms), places: Uint32Array.from(places) };
}
