import { sum } from "../../../core/collections.js";
import type { Package } from "../../../rank/packages/packages.js";
import type { PackFile } from "../sheet.js";
import type { Candidate, Piece } from "./candidates.js";
import type { Seeds } from "./seeds.js";
import type { Tuning } from "./tuning.js";

/** What a piece is worth, given what has been chosen. That only ever falls, which the lazy choice relies on. */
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

  /** What a piece gains by terms that nothing chosen has, or by lying where nothing chosen does. */
  noveltyOf(candidate: Candidate, piece: Piece): number {
    const strength = this.seeds.strengths.get(piece);
    if (!strength) return 0;
    const { newTerms, newArea, namedArea } = this.tuning;
    const { key, owner } = candidate.area;
    const terms = this.seeds.termsOf(piece);
    const weightOf = (term: string): number => this.seeds.weights.get(term) ?? 0;
    const matched = sum(terms, weightOf);
    const fresh = sum(terms, (term) => (this.#missingTerms.has(term) ? weightOf(term) : 0));
    // One common word in another package is no second half, and a fifth package is less of one than a second.
    const elsewhere = this.#taken.has(key) ? 0 : (newArea * matched ** 2) / Math.max(1, this.#taken.size);
    const asked = this.named.has(owner) && !this.#owners.has(owner) ? namedArea * matched : 0;
    return strength * (newTerms * fresh + elsewhere + asked);
  }

  note(candidate: Candidate, piece: Piece, { lines }: PackFile): void {
    const { key, owner } = candidate.area;
    this.#taken.set(key, (this.#taken.get(key) ?? 0) + piece.value);
    this.#owners.add(owner);
    if (this.#missingTerms.size === 0 || !piece.chunk.isMatch) return;
    for (const term of this.seeds.findTerms(piece, `${candidate.file.path} ${lines.slice(piece)}`))
      this.#missingTerms.delete(term);
  }
}
