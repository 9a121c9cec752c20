import { getOrCreate, maxOf } from "../../../core/collections.js";
import { roleOf } from "../../../core/file-role.js";
import type { Query } from "../../../retrieve/query/query.js";
import { forEachWord, termsOfWord } from "../../../text/terms.js";
import type { Piece, Prospect } from "./prospects.js";
import type { Tuning } from "./tuning.js";
import { toShares } from "./values.js";

/** Each file's best chunks, which may gain by being different, and the title's terms that tell them apart. */
export class Leads {
  /** How good each lead is beside the best, from 0 to 1. */
  readonly promises = new Map<Piece, number>();
  /** For each term that a lead has. Rare ones weigh more, and together they weigh 1. */
  readonly weights: ReadonlyMap<string, number>;
  readonly #byWord = new Map<string, string[]>();
  readonly #byPiece = new Map<Piece, ReadonlySet<string>>();

  constructor(
    prospects: readonly Prospect[],
    private readonly query: Query,
    tuning: Tuning,
  ) {
    const bestFile = maxOf(prospects.map(({ chance }) => chance)) || 1;
    // Tests and documents repeat a task's words without being its other half.
    const roles = ["source", roleOf(prospects[0]?.sheet.file.path ?? "")];
    const counts = new Map<string, number>();
    for (const prospect of prospects.filter(({ sheet }) => roles.includes(roleOf(sheet.file.path)))) {
      const best = prospect.pieces
        .filter(({ chunk }) => chunk.isMatch)
        .sort((a, b) => b.chunk.chance - a.chunk.chance)
        .slice(0, tuning.leadsAFile);
      for (const piece of best) {
        const withinFile = piece.chunk.chance / (best[0]?.chunk.chance || 1);
        this.promises.set(piece, ((prospect.chance / bestFile) * withinFile) ** tuning.leadTemper);
        for (const term of this.termsOf(prospect, piece)) counts.set(term, (counts.get(term) ?? 0) + 1);
      }
    }
    const shares = toShares(Array.from(counts.values(), (count) => Math.log1p(this.promises.size / count)));
    this.weights = new Map(Array.from(counts.keys(), (term, index) => [term, shares[index] ?? 0]));
  }

  /** The title's terms that the piece or its path has. */
  termsOf({ sheet }: Prospect, piece: Piece): ReadonlySet<string> {
    return getOrCreate(this.#byPiece, piece, () => {
      const found = new Set<string>();
      forEachWord(`${sheet.file.path} ${sheet.lines.slice(piece)}`, (word) => {
        for (const term of this.#termsIn(word)) found.add(term);
      });
      return found;
    });
  }

  #termsIn(word: string): string[] {
    return getOrCreate(this.#byWord, word, () =>
      termsOfWord(word).filter((term) => this.query.terms.title.has(term)),
    );
  }
}
