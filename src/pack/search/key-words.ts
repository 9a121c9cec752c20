import { sum } from "../../core/collections.js";
import type { Query } from "../../retrieve/query/query.js";
import { termsOfText } from "../../text/terms.js";

/** Code has few of these, so their rarity alone would make them look telling. */
const FILLER = new Set(
  termsOfText(`a an and are as at be but by can do does for from has have how if in into is it its not of on or
    our should so that the their then there this to was we what when where which who why will with would you`),
);

/** Tells how much of a query a piece of text holds. */
export class KeyWords {
  private constructor(private readonly weights: ReadonlyMap<string, number>) {}

  /** Without `rarity`, all words are as rare as each other. */
  static of({ terms }: Query, rarity?: ReadonlyMap<string, number>): KeyWords {
    const telling = [...terms.all].filter(([term]) => !FILLER.has(term));
    const kept = telling.length > 0 ? telling : [...terms.all];
    return new KeyWords(new Map(kept.map(([term, weight]) => [term, weight * (rarity?.get(term) ?? 1)])));
  }

  /** Only those that the text has. */
  foundIn(text: string): KeyWords {
    const terms = new Set(termsOfText(text));
    return new KeyWords(new Map([...this.weights].filter(([term]) => terms.has(term))));
  }

  /** Each word counts once. */
  weigh(text: string): number {
    return sum(new Set(termsOfText(text)), (term) => this.weights.get(term) ?? 0);
  }
}
