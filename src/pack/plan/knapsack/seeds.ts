import { getOrCreate, maxOf, required } from "../../../core/collections.js";
import { roleOf } from "../../../core/file-role.js";
import type { Query } from "../../../retrieve/query/query.js";
import { knownTerms, prefilterForTerms } from "../../../text/known-terms.js";
import { isWordCode } from "../../../text/terms.js";
import type { Candidate, Piece } from "./candidates.js";
import type { Tuning } from "./tuning.js";
import { normalize } from "./values.js";

/** Each file's best chunks, which may gain by being different, and the title's terms that tell them apart. */
export class Seeds {
  /** How good each seed is beside the best, from 0 to 1. */
  readonly strengths = new Map<Piece, number>();
  /** A weight for each term that some seed has. Rare terms weigh more, and the weights add up to 1. */
  readonly weights = new Map<string, number>();
  readonly #byWord = new Map<string, string[]>();
  readonly #byPiece = new Map<Piece, ReadonlySet<string>>();
  /** Finds the few words that are worth splitting and stemming. */
  readonly #sieve: RegExp;

  private constructor(private readonly query: Query) {
    this.#sieve = new RegExp(prefilterForTerms(query.terms.title.keys()), "gi");
  }

  static async among(candidates: readonly Candidate[], query: Query, tuning: Tuning): Promise<Seeds> {
    const seeds = new Seeds(query);
    const bestFile = maxOf(candidates.map(({ probability }) => probability)) || 1;
    // Tests and documents repeat a task's words without being its other half.
    const roles = ["source", roleOf(candidates[0]?.file.path ?? "")];
    const counts = new Map<string, number>();
    for (const { file, stored, pieces, probability } of candidates.filter(({ file }) =>
      roles.includes(roleOf(file.path)),
    )) {
      const best = pieces
        .filter(({ chunk }) => chunk.isMatch)
        .sort((a, b) => b.chunk.probability - a.chunk.probability)
        .slice(0, tuning.seedsPerFile);
      for (const piece of best) {
        const withinFile = piece.chunk.probability / (best[0]?.chunk.probability || 1);
        seeds.strengths.set(piece, ((probability / bestFile) * withinFile) ** tuning.seedExponent);
        const text = stored.features.chunkText(piece.index, await stored.text());
        for (const term of seeds.findTerms(piece, `${file.path} ${text}`))
          counts.set(term, (counts.get(term) ?? 0) + 1);
      }
    }
    const shares = normalize(
      Float64Array.from(counts.values(), (count) => Math.log1p(seeds.strengths.size / count)),
    );
    for (const term of counts.keys()) seeds.weights.set(term, shares[seeds.weights.size] as number);
    return seeds;
  }

  /** The title's terms that a seed or its path has. */
  termsOf(seed: Piece): ReadonlySet<string> {
    return required(this.#byPiece.get(seed), "a lead's terms");
  }

  /** The same for any piece, given its path and text. */
  findTerms(piece: Piece, text: string): ReadonlySet<string> {
    return getOrCreate(this.#byPiece, piece, () => {
      const [found, sieve] = [new Set<string>(), this.#sieve];
      for (sieve.lastIndex = 0; sieve.test(text); ) {
        let start = sieve.lastIndex;
        let end = start;
        if (!isWordCode(text.charCodeAt(start - 1))) continue;
        while (start > 0 && isWordCode(text.charCodeAt(start - 1))) start--;
        while (end < text.length && isWordCode(text.charCodeAt(end))) end++;
        for (const term of this.#termsIn(text.slice(start, end))) found.add(term);
        sieve.lastIndex = end;
      }
      return found;
    });
  }

  #termsIn(word: string): string[] {
    return getOrCreate(this.#byWord, word, () =>
      knownTerms(word).filter((term) => this.query.terms.title.has(term)),
    );
  }
}
