import { getOrCreate, maxOf } from "../../../core/collections.js";
import type { CodeSymbol } from "../../../core/outline.js";
import type { Plan } from "../plan.js";
import { addSignatures, type SignatureWish } from "../signatures.js";
import type { Leftovers } from "./leftovers.js";
import { type Piece, pieceAt, plainRate, plainValue } from "./prospects.js";

/** Adds signatures for good code that did not fit, and for the rest of the best files. */
export async function addOutlines(
  plan: Plan,
  { prospects, sheets, copies, tuning }: Leftovers,
  limit: number,
): Promise<void> {
  const hashes = new Set<string>();
  const wishes: SignatureWish[] = [];
  for (const prospect of prospects) {
    const { file, pieces, value } = prospect;
    if (hashes.has(file.hash) || copies.twinOf(prospect)) continue;
    hashes.add(file.hash);
    const isOutlined = value >= tuning.outlinedValue && plan.rangesOf(prospect).length > 0;
    const isWanted = (piece: Piece): boolean =>
      isOutlined || plainRate(piece, tuning) >= tuning.leastRate * tuning.signatureRate;
    if (!pieces.some(isWanted)) continue;
    const sheet = await sheets.open(file);
    const best = maxOf(pieces.map(plainValue));
    const interests = new Map<Piece, number>();
    const interest = ({ line }: CodeSymbol): number => {
      const piece = pieces[pieceAt(pieces, line)];
      if (!piece || !isWanted(piece)) return 0;
      return getOrCreate(interests, piece, () =>
        copies.originalOf(sheet, piece) ? 0 : Math.sqrt(plainValue(piece) / best),
      );
    };
    wishes.push({ sheet, reasons: prospect.reasons(), weight: Math.sqrt(best), interest });
  }
  addSignatures(plan, wishes, limit);
}
