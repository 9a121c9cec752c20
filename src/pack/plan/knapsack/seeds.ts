import { getOrCreate, maxOf } from "../../../core/collections.js";
import { roleOf } from "../../../core/file-role.js";
import type { Ranker } from "../../../rank/ranker.js";
import { knownTerms } from "../../../text/known-terms.js";
import type { Candidate, Piece } from "./candidates.js";
import type { Tuning } from "./tuning.js";
import { normalize } from "./values.js";

/** The best chunks of each file, which can earn a bonus for diversity, and the title's terms that they contain. */
export class Seeds {
  /** Each seed's strength relative to the best, from 0 to 1. */
  readonly strengths = new Map<Piece, number>();
  /** A weight for each term that some seed has. Rare terms weigh more, and the weights add up to 1. */
  readonly weights = new Map<string, number>();
  readonly #terms = new Map<Piece, ReadonlySet<string>>();

  constructor(
    candidates: readonly Candidate[],
    private readonly ranker: Ranker,
    tuning: Tuning,
  ) {
    const bestFile = maxOf(candidates.map(({ probability }) => probability)) || 1;
    // Tests and documents repeat a task's words without being its other half.
    const roles = ["source", roleOf(candidates[0]?.file.path ?? "")];
    const counts = new Map<string, number>();
    for (const candidate of candidates.filter(({ file }) => roles.includes(roleOf(file.path)))) {
      const best = candidate.pieces
        .filter(({ chunk }) => chunk.isMatch)
        .sort((a, b) => b.chunk.probability - a.chunk.probability)
        .slice(0, tuning.seedsPerFile);
      for (const piece of best) {
        const withinFile = piece.chunk.probability / (best[0]?.chunk.probability || 1);
        this.strengths.set(piece, ((candidate.probability / bestFile) * withinFile) ** tuning.seedExponent);
        for (const term of this.termsOf(candidate, piece)) counts.set(term, (counts.get(term) ?? 0) + 1);
      }
    }
    const shares = normalize(
      Float64Array.from(counts.values(), (count) => Math.log1p(this.strengths.size / count)),
    );
    for (const term of counts.keys()) this.weights.set(term, shares[this.weights.size] as number);
  }

  /** Returns the title's terms that occur in a piece or in its file's path, without reading the file. */
  termsOf({ file, stored }: Candidate, piece: Piece): ReadonlySet<string> {
    return getOrCreate(this.#terms, piece, () => {
      const terms = [...knownTerms(file.path), ...this.ranker.termsIn(stored, piece.index)];
      return new Set(terms.filter((term) => this.ranker.query.terms.title.has(term)));
    });
  }
}
