import { knownTermsOfWord, prefilterForTerms } from "../../text/known-terms.js";
import { forEachWord } from "../../text/terms.js";
import type { Query } from "./query.js";
import { FILLER_WEIGHT, isFiller } from "./report.js";

/** Measures how much of a query occurs in a piece of text. */
export class KeyWords {
  #prefilter: RegExp | undefined;

  /** `weights` are by search term. */
  constructor(private readonly weights: ReadonlyMap<string, number>) {}

  /** Without `rarity`, all terms count as equally rare. */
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

  /** Returns a copy that has only the terms that occur in the text. */
  foundIn(text: string): KeyWords {
    const terms = this.#termsIn(text);
    return new KeyWords(new Map([...this.weights].filter(([term]) => terms.includes(term))));
  }

  /** Sums the weights of the terms that occur in the text, counting each once. */
  weigh(text: string): number {
    return this.#termsIn(text).reduce((total, term) => total + (this.weights.get(term) as number), 0);
  }

  /** Stemming is slow, so only the words that pass a prefilter are stemmed. */
  #termsIn(text: string): string[] {
    this.#prefilter ??= prefilterForTerms(this.weights.keys());
    const prefilter = this.#prefilter;
    const found: string[] = [];
    if (!prefilter.test(text)) return found;
    forEachWord(text, (word) => {
      if (!prefilter.test(word)) return;
      for (const term of knownTermsOfWord(word))
        if (this.weights.has(term) && !found.includes(term)) found.push(term);
    });
    return found;
  }
}
