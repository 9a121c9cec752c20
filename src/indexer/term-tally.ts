import { NumberList } from "../core/numbers.js";
import { termId } from "../store/postings/term-ids.js";
import { isWordCode, termsOfWord } from "../text/terms.js";

const WORD_BITS = 17;
/** Past this many terms, or four times as many of words' terms, it starts afresh. */
const MAX_TERMS = 200_000;

/** Counts terms, a chunk at a time. Splitting and stemming is slow and code repeats its words, so it remembers them. */
export class TermTally {
  /** Two hashes of a word, and its place in `#lists`. A word takes the slot of an earlier one. */
  readonly #words = new Int32Array(3 << WORD_BITS);
  /** For each word its terms' indexes, ended by -1. */
  readonly #lists = new NumberList();
  readonly #indexes = new Map<number, number>();
  /** By index. */
  readonly #ids = new NumberList();
  readonly #counts = new NumberList();
  readonly #counted = new NumberList();

  /** Counts the terms of the words from `start` to `end`. */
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
        words[slot] = first;
        words[slot + 1] = second;
        words[slot + 2] = this.#learn(text.slice(from, at));
      }
      const lists = this.#lists.values;
      for (let place = words[slot + 2] as number; (lists[place] as number) >= 0; place++)
        this.#count(lists[place] as number);
    }
  }

  addId(id: number): void {
    this.#count(this.#indexOf(id));
  }

  /** Moves the counts to `postings`, and gives their total. */
  flush(chunk: number, postings: NumberList): number {
    const [counted, counts, ids] = [this.#counted.filled, this.#counts.values, this.#ids.values];
    let total = 0;
    for (const index of counted) {
      postings.push(ids[index] as number);
      postings.push(0);
      postings.push(chunk);
      postings.push(counts[index] as number);
      total += counts[index] as number;
      counts[index] = 0;
    }
    this.#counted.length = 0;
    if (this.#ids.length > MAX_TERMS || this.#lists.length > 4 * MAX_TERMS) {
      this.#words.fill(0);
      this.#indexes.clear();
      this.#lists.length = this.#ids.length = this.#counts.length = 0;
    }
    return total;
  }

  #count(index: number): void {
    if ((this.#counts.values[index] as number)++ === 0) this.#counted.push(index);
  }

  #learn(word: string): number {
    const place = this.#lists.length;
    for (const term of termsOfWord(word)) this.#lists.push(this.#indexOf(termId("text", term)));
    this.#lists.push(-1);
    return place;
  }

  #indexOf(id: number): number {
    // Signed, since a map boxes larger numbers.
    let index = this.#indexes.get(id | 0);
    if (index !== undefined) return index;
    index = this.#ids.length;
    this.#indexes.set(id | 0, index);
    this.#ids.push(id);
    this.#counts.push(0);
    return index;
  }
}
