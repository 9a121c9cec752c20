import { detached } from "../../text/detach.js";
import { partsOfWord } from "../../text/terms.js";
import { WordTally } from "../../text/word-tally.js";
import { NOT_ASCII } from "./word-pieces.js";
import { type Rows, WordTable } from "./word-table.js";

/** Stored vectors are keyed by this version. Raise it with any change to the vector that a text gets. */
export const WORD_BAG_VERSION = 1;

const MAX_WORD_LENGTH = 64;
const MAX_CACHED_PARTS = 250_000;
const DIGITS_OR_LETTER = /^(\d+|\w)$/;

/** One plain word, such as `header` in `siteHeader`. */
export interface Part {
  /** The word's token ids. `weights` has a weight for each. */
  ids: readonly number[];
  weights: readonly number[];
}

/** Splits an identifier into its plain words, in lower case. */
export function plainWordsOf(word: string): string[] {
  if (word.length > MAX_WORD_LENGTH) return [];
  return partsOfWord(word).flatMap((part) => (DIGITS_OR_LETTER.test(part) ? [] : part.toLowerCase()));
}

/** Embeds a text as the weighted sum of its words' rows, with identifiers split into words. */
export class WordBag {
  #tally: WordTally | undefined;
  /** The tally counts indexes into `#parts`, and `#indexes` maps each word to its index. */
  readonly #parts: Part[] = [];
  readonly #indexes = new Map<string, number>();
  readonly #table: WordTable;

  constructor(
    private readonly partOf: (word: string) => Part,
    private readonly rows: Rows,
  ) {
    this.#table = new WordTable(rows);
  }

  embed(text: string): Float32Array {
    if (this.#tally?.isFull || this.#parts.length > MAX_CACHED_PARTS) {
      this.#tally = undefined;
      this.#parts.length = 0;
      this.#indexes.clear();
    }
    this.#table.clearTotal();
    if (text.length <= MAX_WORD_LENGTH && !NOT_ASCII.test(text)) this.#addName(text);
    else this.#addText(text);
    return this.#table.total();
  }

  close(): void {
    this.rows.close();
  }

  /**
   * A shortcut for `#addText` with the same result. A search embeds hundreds of file names, which are too short for a
   * tally to pay off.
   */
  #addName(name: string): void {
    const indexes = this.#partsOf(name);
    for (let at = 0; at < indexes.length; at++) {
      const index = indexes[at] as number;
      if (indexes.indexOf(index) < at) continue;
      let count = 0;
      for (let later = at; later < indexes.length; later++) if (indexes[later] === index) count++;
      this.#addPart(index, count);
    }
  }

  #addText(text: string): void {
    const tally = this.#tally ?? new WordTally((word) => this.#partsOf(word));
    // A failure leaves counts behind, so the tally is kept only after a success.
    this.#tally = undefined;
    tally.addText(text, 0, text.length);
    tally.drain(this.#addPart);
    this.#tally = tally;
  }

  readonly #addPart = (index: number, count: number): void => {
    const { ids, weights } = this.#parts[index] as Part;
    for (let at = 0; at < ids.length; at++)
      this.#table.add(ids[at] as number, (weights[at] as number) * Math.sqrt(count));
  };

  #partsOf(word: string): number[] {
    return plainWordsOf(word).map((part) => this.#indexes.get(part) ?? this.#learn(part));
  }

  #learn(slice: string): number {
    const name = detached(slice);
    this.#indexes.set(name, this.#parts.length);
    return this.#parts.push(this.partOf(name)) - 1;
  }
}
