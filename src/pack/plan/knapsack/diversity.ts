import { sum } from "../../../core/collections.js";
import type { Package } from "../../../rank/packages/packages.js";
import type { Candidate, Piece } from "./candidates.js";
import type { Seeds } from "./seeds.js";
import type { Tuning } from "./tuning.js";

/** Adjusts a piece's value for what has been chosen. Values only ever fall, which the lazy greedy choice relies on. */
export class Diversity {
  /** The value taken from each area. */
  readonly #taken = new Map<string, number>();
  readonly #owners = new Set<Package | undefined>();
  readonly #missingTerms: Set<string>;

  constructor(
    private readonly seeds: Seeds,
    private readonly named: ReadonlySet<Package | undefined>,
    private readonly tuning: Tuning,
  ) {
    this.#missingTerms = new Set(seeds.weights.keys());
  }

  /** The share of their value that a file's pieces keep. */
  dampingOf({ area }: Candidate): number {
    return 1 / (1 + this.tuning.crowding * (this.#taken.get(area.key) ?? 0));
  }

  /** The bonus for terms that no chosen piece has, and for an area that no chosen piece lies in. */
  noveltyOf(candidate: Candidate, piece: Piece): number {
    const strength = this.seeds.strengths.get(piece);
    if (!strength) return 0;
    const { newTerms, newArea, namedArea } = this.tuning;
    const { key, owner } = candidate.area;
    const terms = this.seeds.termsOf(candidate, piece);
    const weightOf = (term: string): number => this.seeds.weights.get(term) ?? 0;
    const matched = sum(terms, weightOf);
    const fresh = sum(terms, (term) => (this.#missingTerms.has(term) ? weightOf(term) : 0));
    // A single common word does not make another package relevant, and a fifth package adds less than a second.
    const elsewhere = this.#taken.has(key) ? 0 : (newArea * matched ** 2) / Math.max(1, this.#taken.size);
    const asked = this.named.has(owner) && !this.#owners.has(owner) ? namedArea * matched : 0;
    return strength * (newTerms * fresh + elsewhere + asked);
  }

  note(candidate: Candidate, piece: Piece): void {
    const { key, owner } = candidate.area;
    this.#taken.set(key, (this.#taken.get(key) ?? 0) + piece.value);
    this.#owners.add(owner);
    if (this.#missingTerms.size === 0 || !piece.chunk.isMatch) return;
    for (const term of this.seeds.termsOf(candidate, piece)) this.#missingTerms.delete(term);
  }
}
