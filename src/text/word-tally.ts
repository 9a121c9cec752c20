import { NumberList } from "../core/numbers.js";
import { isWordCode } from "./terms.js";

const WORD_BITS = 17;
const MAX_REMEMBERED = 1_000_000;

/**
 * Counts the items, such as term ids, that the words of a text map to. Words are cached by hash, so a
 * repeated word allocates no string.
 */
export class WordTally {
  /**
   * Each slot holds two hashes of a word and its offset in `#lists`. On a collision
   * the new word replaces the old.
   */
  readonly #words = new Int32Array(3 << WORD_BITS);
  /** The items of each cached word, terminated by -1. */
  readonly #lists = new NumberList();
  readonly #counts = new NumberList();
  readonly #counted = new NumberList();

  /** `itemsOf` must return small non-negative integers. */
  constructor(private readonly itemsOf: (word: string) => readonly number[]) {}

  /** Whether the tally has grown so large that the caller should replace it. */
  get isFull(): boolean {
    return this.#lists.length > MAX_REMEMBERED || this.#counts.values.length > MAX_REMEMBERED / 4;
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
      const slot = (second >>> (32 - WORD_BITS)) * 3;
      if (words[slot] !== first || words[slot + 1] !== second) {
        words[slot + 2] = this.#learn(text.slice(from, at));
        words[slot] = first;
        words[slot + 1] = second;
      }
      const lists = this.#lists.values;
      for (let place = words[slot + 2] as number; (lists[place] as number) >= 0; place++)
        this.add(lists[place] as number);
    }
  }

  add(item: number): void {
    if (item >= this.#counts.values.length) this.#counts.reserve(2 * item);
    if ((this.#counts.values[item] as number)++ === 0) this.#counted.push(item);
  }

  /** Reports each item's count in order of first occurrence, and resets the counts. */
  drain(take: (item: number, count: number) => void): void {
    const [counted, counts] = [this.#counted, this.#counts.values];
    for (let at = 0; at < counted.length; at++) {
      const item = counted.values[at] as number;
      take(item, counts[item] as number);
      counts[item] = 0;
    }
    counted.length = 0;
  }

  #learn(word: string): number {
    const place = this.#lists.length;
    for (const item of this.itemsOf(word)) this.#lists.push(item);
    this.#lists.push(-1);
    return place;
  }
}
