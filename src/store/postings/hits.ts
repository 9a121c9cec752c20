import { countLeading } from "../../core/collections.js";
import { NumberList } from "../../core/numbers.js";

/** Where one term's hits lie in a `Hits`. Within each run, the slots rise. */
export interface TermHits {
  start: number;
  end: number;
  /** The end of each run. */
  runs: number[];
}

/** A term's list in one segment, as `blocks.ts` lays it out. */
export interface PackedList {
  bytes: Uint8Array;
  start: number;
  end: number;
}

/** The postings of all a query's terms. A hit is one term's postings in one content. */
export class Hits {
  /** By hit. Its postings are from its entry in `firsts` to the next. */
  readonly slots = new NumberList();
  readonly totals = new NumberList();
  readonly firsts = new NumberList();
  /** By posting. */
  readonly chunks = new NumberList();
  readonly counts = new NumberList();

  /** `slotsById` has 0 for the contents that do not count. */
  constructor(private readonly slotsById: Int32Array) {
    this.firsts.push(0);
  }

  add(lists: Iterable<PackedList>): TermHits {
    const start = this.slots.length;
    const runs = Array.from(lists, (list) => this.#unpack(list));
    return { start, end: this.slots.length, runs };
  }

  /** The hit of a term in one content. */
  find({ start, runs }: TermHits, slot: number): number | undefined {
    let from = start;
    for (const end of runs) {
      const at = from + countLeading(this.slots.values.subarray(from, end), (each) => each < slot);
      if (at < end && this.slots.values[at] === slot) return at;
      from = end;
    }
    return undefined;
  }

  /** The innermost loop of a search, so it is written out flat. Gives the end of the run. */
  #unpack({ bytes, start, end }: PackedList): number {
    const lists = [this.slots, this.totals, this.firsts, this.chunks, this.counts];
    // A posting takes three bytes at least.
    for (const list of lists) list.reserve(Math.ceil((end - start) / 3));
    const [slots, totals, firsts] = [this.slots.values, this.totals.values, this.firsts.values];
    const [chunks, counts, slotsById] = [this.chunks.values, this.counts.values, this.slotsById];
    let hit = this.slots.length - 1;
    let posting = this.chunks.length;
    for (let at = start, content = 0, slot = 0; at < end; ) {
      let step = bytes[at++] as number;
      if (step > 127) step = longNumber(bytes, at - 1);
      while ((bytes[at - 1] as number) > 127) at++;
      let chunk = bytes[at++] as number;
      if (chunk > 127) chunk = longNumber(bytes, at - 1);
      while ((bytes[at - 1] as number) > 127) at++;
      let count = bytes[at++] as number;
      if (count > 127) count = longNumber(bytes, at - 1);
      while ((bytes[at - 1] as number) > 127) at++;
      if (step > 0) {
        content += step;
        slot = content < slotsById.length ? (slotsById[content] as number) : 0;
        if (slot > 0) {
          slots[++hit] = slot;
          totals[hit] = 0;
        }
      }
      if (slot === 0) continue;
      (totals[hit] as number) += count;
      chunks[posting] = chunk;
      counts[posting++] = count;
      firsts[hit + 1] = posting;
    }
    this.slots.length = this.totals.length = hit + 1;
    this.firsts.length = hit + 2;
    this.chunks.length = this.counts.length = posting;
    return hit + 1;
  }
}

/** The varint that starts at `start`. */
export function longNumber(bytes: Uint8Array, start: number): number {
  let value = 0;
  for (let at = start, shift = 0; ; shift += 7) {
    const byte = bytes[at++] ?? 0;
    value |= (byte & 127) << shift;
    if (byte < 128) return value >>> 0;
  }
}
