import { NumberList } from "../core/numbers.js";

const LEAST_BITS = 11;

/** Counts 32-bit integers in an open hash table. It is small enough to stay in the processor's cache. */
export class ItemCounts {
  #bits = LEAST_BITS;
  /** Pairs of an item and its count. A count of 0 marks a free pair. */
  #table = new Int32Array(2 << LEAST_BITS);
  /** The offsets of the taken pairs, in the order in which they were taken. */
  #taken = new NumberList();

  /** `item` must be signed. */
  add(item: number, count = 1): void {
    const table = this.#table;
    let at = (Math.imul(item, 0x9e3779b1) >>> (32 - this.#bits)) * 2;
    while (table[at + 1] !== 0 && table[at] !== item) at = (at + 2) & (table.length - 1);
    const earlier = table[at + 1] as number;
    table[at + 1] = earlier + count;
    if (earlier === 0) this.#take(at, item);
  }

  /** Reports each item's count in order of first occurrence, and resets the counts. */
  drain(take: (item: number, count: number) => void): void {
    const table = this.#table;
    const { values, length } = this.#taken;
    for (let index = 0; index < length; index++) {
      const at = values[index] as number;
      take(table[at] as number, table[at + 1] as number);
      table[at + 1] = 0;
    }
    this.#taken.length = 0;
    if (this.#bits > LEAST_BITS) this.#start(LEAST_BITS);
  }

  #take(at: number, item: number): void {
    const table = this.#table;
    table[at] = item;
    this.#taken.push(at);
    if (this.#taken.length * 4 < table.length) return;
    const taken = this.#taken.filled;
    this.#start(this.#bits + 1);
    for (const each of taken) this.add(table[each] as number, table[each + 1] as number);
  }

  #start(bits: number): void {
    this.#bits = bits;
    this.#table = new Int32Array(2 << bits);
    this.#taken = new NumberList();
  }
}
