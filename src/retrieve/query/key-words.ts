import { knownTermsOfWord, prefilterForTerms } from "../../text/known-terms.js";
import { forEachWord } from "../../text/terms.js";
import type { Query } from "./query.js";
import { FILLER_WEIGHT, isFiller } from "./report.js";

/** Tells how much of a query a piece of text holds. */
export class KeyWords {
  #sieve: RegExp | undefined;

  /** `weights` are by search term. */
  constructor(private readonly weights: ReadonlyMap<string, number>) {}

  /** Without `rarity`, all words are as rare as each other. */
  static of({ terms }: Query, rarity?: ReadonlyMap<string, number>): KeyWords {
    return new KeyWords(
      new Map(
        [...terms.all].map(([term, weight]) => [
          term,
          weight * (rarity?.get(term) ?? 1) * (isFiller(term) ? FILLER_WEIGHT : 1),
        ]),
      ),
    );
  }

  /** Only the words that the text has. */
  foundIn(text: string): KeyWords {
    const terms = this.#termsIn(text);
    return new KeyWords(new Map([...this.weights].filter(([term]) => terms.includes(term))));
  }

  /** Each word counts once. */
  weigh(text: string): number {
    return this.#termsIn(text).reduce((total, term) => total + (this.weights.get(term) as number), 0);
  }

  /** Stemming is the slow part, so it is done only for the words that pass a sieve. */
  #termsIn(text: string): string[] {
    this.#sieve ??= prefilterForTerms(this.weights.keys());
    const sieve = this.#sieve;
    const found: string[] = [];
    if (!sieve.test(text)) return found;
    forEachWord(text, (word) => {
      if (!sieve.test(word)) return;
      for (const term of knownTermsOfWord(word))
        if (this.weights.has(term) && !found.includes(term)) found.push(term);
    });
    return found;
  }
}
