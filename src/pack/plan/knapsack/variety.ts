import { sum } from "../../../core/collections.js";
import type { Package } from "../../../rank/packages/packages.js";
import type { Sheet } from "../sheet.js";
import type { Leads } from "./leads.js";
import type { Piece, Prospect } from "./prospects.js";
import type { Tuning } from "./tuning.js";

/** What a piece is worth, given what has been chosen. That only ever falls, which the lazy choice relies on. */
export class Variety {
  /** The value taken from each area. */
  readonly #taken = new Map<string, number>();
  readonly #owners = new Set<Package | undefined>();
  readonly #missingTerms: Set<string>;

  constructor(
    private readonly leads: Leads,
    private readonly named: ReadonlySet<Package | undefined>,
    private readonly tuning: Tuning,
  ) {
    this.#missingTerms = new Set(leads.weights.keys());
  }

  /** The share of their value that a file's pieces keep. */
  dampingOf({ area }: Prospect): number {
    return 1 / (1 + this.tuning.crowding * (this.#taken.get(area.key) ?? 0));
  }

  /** What a piece gains by terms that nothing chosen has, or by lying where nothing chosen does. */
  noveltyOf(prospect: Prospect, piece: Piece): number {
    const promise = this.leads.promises.get(piece);
    if (!promise) return 0;
    const { newTerms, newArea, namedArea } = this.tuning;
    const { key, owner } = prospect.area;
    const terms = this.leads.termsOf(piece);
    const weightOf = (term: string): number => this.leads.weights.get(term) ?? 0;
    const matched = sum(terms, weightOf);
    const fresh = sum(terms, (term) => (this.#missingTerms.has(term) ? weightOf(term) : 0));
    // One common word in another package is no second half, and a fifth package is less of one than a second.
    const elsewhere = this.#taken.has(key) ? 0 : (newArea * matched ** 2) / Math.max(1, this.#taken.size);
    const asked = this.named.has(owner) && !this.#owners.has(owner) ? namedArea * matched : 0;
    return promise * (newTerms * fresh + elsewhere + asked);
  }

  note(prospect: Prospect, piece: Piece, { lines }: Sheet): void {
    const { key, owner } = prospect.area;
    this.#taken.set(key, (this.#taken.get(key) ?? 0) + piece.value);
    this.#owners.add(owner);
    if (this.#missingTerms.size === 0 || !piece.chunk.isMatch) return;
    for (const term of this.leads.findTerms(piece, `${prospect.file.path} ${lines.slice(piece)}`))
      this.#missingTerms.delete(term);
  }
}
