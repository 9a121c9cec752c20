import { NumberList } from "../core/numbers.js";
import { termId } from "../snapshot/postings/term-ids.js";
import { termsOfWord } from "../text/terms.js";
import { WordTally } from "../text/word-tally.js";

/** Counts terms, a chunk at a time. */
export class TermTally {
  readonly words = new WordTally((word) =>
    termsOfWord(word).map((term) => this.#itemOf(termId("text", term))),
  );
  readonly #items = new Map<number, number>();
  readonly #ids = new NumberList();

  addId(id: number): void {
    this.words.add(this.#itemOf(id));
  }

  /** Moves the counts to `postings`, and returns their total. */
  flush(chunk: number, postings: NumberList): number {
    let total = 0;
    this.words.drain((item, count) => {
      postings.push(this.#ids.values[item] as number);
      postings.push(0);
      postings.push(chunk);
      postings.push(count);
      total += count;
    });
    return total;
  }

  #itemOf(id: number): number {
    // The key is signed, since a `Map` boxes larger numbers.
    let item = this.#items.get(id | 0);
    if (item !== undefined) return item;
    item = this.#ids.length;
    this.#items.set(id | 0, item);
    this.#ids.push(id);
    return item;
  }
}
