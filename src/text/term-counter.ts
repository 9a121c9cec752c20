import { termsOfText } from "./terms.js";

const OTHER = 0;
const [LOWER, UPPER, DIGIT, UNDERSCORE, FOREIGN] = [1, 2, 3, 4, 5];
const KINDS = Uint8Array.from({ length: 256 }, (_, byte) => {
  const kind = [/[a-z]/, /[A-Z]/, /\d/, /_/].findIndex((pattern) => pattern.test(String.fromCharCode(byte)));
  return byte > 127 ? FOREIGN : kind + LOWER;
});
const WORD_BITS = 15;
const HEAD_BITS = 16;
const [SHORTEST_HEAD, LONGEST_HEAD] = [2, 6];
const SEED = 0x811c9dc5 | 0;

const mix = (hash: number, byte: number): number => Math.imul(hash ^ byte, 0x01000193);

/**
 * Counts a few search terms in UTF-8 bytes, many times faster than indexing the text. Nearly every word is
 * either cached or has no part that starts like a term, so it is never turned into a string.
 */
export class TermCounter {
  /** The count of each term in the last text. */
  readonly counts: Uint32Array;
  readonly #indexes: ReadonlyMap<string, number>;
  readonly #heads = new Uint8Array(2 ** HEAD_BITS);
  /**
   * A cache of pairs: a word's hash and its offset in `#lists`. On a collision the new word replaces the old.
   */
  readonly #words = new Int32Array(2 * 2 ** WORD_BITS);
  /** The term indexes of each cached word, terminated by -1. Offset 0 is the empty list. */
  readonly #lists = [-1];

  constructor(terms: readonly string[]) {
    this.counts = new Uint32Array(terms.length);
    this.#indexes = new Map(terms.map((term, index) => [term, index]));
    for (const term of terms) {
      // Stemming can change the last letter that it keeps, as in `copy` and `copi`.
      const head = term.slice(0, Math.min(Math.max(term.length - 1, SHORTEST_HEAD), LONGEST_HEAD));
      this.#heads[Buffer.from(head).reduce(mix, SEED) >>> (32 - HEAD_BITS)] = 1;
    }
  }

  /** Fills `counts` and returns the number of words. */
  count(bytes: Buffer): number {
    // Fields are copied to locals because this loop sees every byte of a repository.
    const [{ counts }, known, lists, kinds, { length }] = [this, this.#words, this.#lists, KINDS, bytes];
    counts.fill(0);
    let words = 0;
    for (let at = 0; at < length; at++) {
      if (kinds[bytes[at] as number] === OTHER) continue;
      const start = at;
      let hash = 0;
      for (; at < length; at++) {
        const byte = bytes[at] as number;
        if (kinds[byte] === OTHER) break;
        hash = Math.imul(hash ^ byte, 0x01000193);
      }
      words++;
      const slot = (Math.imul(hash, 0x9e3779b1) >>> (32 - WORD_BITS)) * 2;
      if (known[slot] !== hash) {
        known[slot] = hash;
        known[slot + 1] = this.#mayHaveTerm(bytes, start, at)
          ? this.#list(bytes.toString("utf8", start, at))
          : 0;
      }
      for (let place = known[slot + 1] as number; (lists[place] as number) >= 0; place++)
        (counts[lists[place] as number] as number)++;
    }
    return words;
  }

  #mayHaveTerm(bytes: Buffer, start: number, end: number): boolean {
    for (let from = start, before = OTHER; from < end; from++) {
      const kind = KINDS[bytes[from] as number] as number;
      if (kind === FOREIGN) return true;
      const isInPart =
        kind === LOWER ? before === LOWER || before === UPPER : kind === DIGIT && before === DIGIT;
      before = kind;
      if (isInPart || kind === UNDERSCORE) continue;
      for (let at = from, length = 0, hash = SEED; at < end && length < LONGEST_HEAD; at++) {
        if (KINDS[bytes[at] as number] === UNDERSCORE) continue;
        hash = mix(hash, (bytes[at] as number) | 32);
        if (++length >= SHORTEST_HEAD && this.#heads[hash >>> (32 - HEAD_BITS)]) return true;
      }
    }
    return false;
  }

  #list(word: string): number {
    const found = termsOfText(word).flatMap((term) => this.#indexes.get(term) ?? []);
    if (found.length === 0) return 0;
    const place = this.#lists.length;
    for (const index of [...found, -1]) this.#lists.push(index);
    return place;
  }
}
