import { NumberList } from "../core/numbers.js";
import { isWordCode } from "./terms.js";

const WORD_BITS = 17;
const MAX_REMEMBERED = 1_000_000;

/** Counts what the words of texts stand for. Code repeats its words, so it remembers them, and makes no string of a known one. */
export class WordTally {
  /** Two hashes of a word, and its place in `#lists`. A word takes the slot of an earlier one. */
  readonly #words = new Int32Array(3 << WORD_BITS);
  /** For each word its items, ended by -1. */
  readonly #lists = new NumberList();
  readonly #counts = new NumberList();
  readonly #counted = new NumberList();

  /** Items are small numbers, from 0 up. */
  constructor(private readonly itemsOf: (word: string) => readonly number[]) {}

  /** Whether it holds enough memory to be replaced. */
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

  /** Gives each item's count, in the order in which they were first met, and starts again from none. */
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
