import { getOrCreate, maxOf } from "../../../core/collections.js";
import type { CodeSymbol } from "../../../core/outline.js";
import type { Plan } from "../plan.js";
import { addSignatures, type SignatureWish } from "../signatures.js";
import type { Copies } from "./copies.js";
import { type Piece, type Prospect, pieceAt, plainRate, plainValue } from "./prospects.js";
import type { Tuning } from "./tuning.js";

/** Adds signatures for good code that did not fit, and for the rest of the best files. */
export function addOutlines(
  plan: Plan,
  { prospects, copies, tuning }: { prospects: readonly Prospect[]; copies: Copies; tuning: Tuning },
  limit: number,
): void {
  const hashes = new Set<string>();
  const wishes = prospects.flatMap((prospect): SignatureWish | [] => {
    const { sheet, pieces, value } = prospect;
    if (hashes.has(sheet.file.hash) || copies.twinOf(sheet)) return [];
    hashes.add(sheet.file.hash);
    const isOutlined = value >= tuning.outlinedValue && plan.rangesOf(sheet).length > 0;
    const isWanted = (piece: Piece): boolean =>
      isOutlined || plainRate(piece, tuning) >= tuning.leastRate * tuning.signatureRate;
    if (!pieces.some(isWanted)) return [];

    const best = maxOf(pieces.map(plainValue));
    const interests = new Map<Piece, number>();
    const interest = ({ line }: CodeSymbol): number => {
      const piece = pieces[pieceAt(pieces, line)];
      if (!piece || !isWanted(piece)) return 0;
      return getOrCreate(interests, piece, () =>
        copies.originalOf(sheet, piece) ? 0 : Math.sqrt(plainValue(piece) / best),
      );
    };
    return { ...prospect, weight: Math.sqrt(best), interest };
  });
  addSignatures(plan, wishes, limit);
}
