import { sum } from "../../core/collections.js";
import { knownTerms } from "../../text/known-terms.js";
import type { Query } from "./query.js";
import { FILLER_WEIGHT, isFiller } from "./report.js";

/** Tells how much of a query a piece of text holds. */
export class KeyWords {
  private constructor(private readonly weights: ReadonlyMap<string, number>) {}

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

  /** Only those that the text has. */
  foundIn(text: string): KeyWords {
    const terms = new Set(knownTerms(text));
    return new KeyWords(new Map([...this.weights].filter(([term]) => terms.has(term))));
  }

  /** Each word counts once. */
  weigh(text: string): number {
    return sum(new Set(knownTerms(text)), (term) => this.weights.get(term) ?? 0);
  }
}
