import { NumberList } from "../core/numbers.js";
import { ItemCounts } from "./item-counts.js";
import { isWordCode } from "./terms.js";

const WORD_BITS = 16;
const SLOT_WIDTH = 4;
const MAX_REMEMBERED = 500_000;

/**
 * Counts the items, such as term ids, that the words of a text map to. Words are cached by hash, so a
 * repeated word allocates no string.
 */
export class WordTally extends ItemCounts {
  /**
   * Each slot holds two hashes of a word, and the start and end of its items in `#lists`. On a collision
   * the new word replaces the old.
   */
  readonly #words = new Int32Array(SLOT_WIDTH << WORD_BITS);
  readonly #lists = new NumberList();

  /** `itemsOf` must return 32-bit integers. */
  constructor(private readonly itemsOf: (word: string) => readonly number[]) {
    super();
  }

  /** Whether the tally has grown so large that the caller should replace it. */
  get isFull(): boolean {
    return this.#lists.length > MAX_REMEMBERED;
  }

  addText(text: string, start: number, end: number): void {
    const words = this.#words;
    for (let at = start; at < end; at++) {
      const from = at;
      let first = 0x811c9dc5 | 0;
      let second = 0;
      for (; at < end; at++) {
        const code = text.charCodeAt(at);
        if (!isWordCode(code)) break;
        first = Math.imul(first ^ code, 0x01000193);
        second = Math.imul((second ^ (second >>> 15)) + code, 0x85ebca77);
      }
      if (at === from) continue;
      const slot = (second >>> (32 - WORD_BITS)) * SLOT_WIDTH;
      if (words[slot] !== first || words[slot + 1] !== second) {
        this.#learn(text.slice(from, at), slot);
        words[slot] = first;
        words[slot + 1] = second;
      }
      const lists = this.#lists.values;
      for (let place = words[slot + 2] as number; place < (words[slot + 3] as number); place++)
        this.add(lists[place] as number);
    }
  }

  #learn(word: string, slot: number): void {
    const items = this.itemsOf(word);
    this.#words[slot + 2] = this.#lists.length;
    for (const item of items) this.#lists.push(item);
    this.#words[slot + 3] = this.#lists.length;
  }
}
