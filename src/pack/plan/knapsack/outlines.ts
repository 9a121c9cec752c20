import { getOrCreate, maxOf } from "../../../core/collections.js";
import type { CodeSymbol } from "../../../core/outline.js";
import type { Plan } from "../plan.js";
import { addSignatures, type SignatureRequest } from "../signatures.js";
import { baseRate, baseValue, type Piece, pieceAt } from "./candidates.js";
import type { KnapsackState } from "./state.js";

/** Adds signatures for good code that did not fit, and for the rest of the best files. */
export async function addOutlines(
  plan: Plan,
  { candidates, loader, copies, tuning }: KnapsackState,
  limit: number,
): Promise<void> {
  const hashes = new Set<string>();
  const inclusions: SignatureRequest[] = [];
  for (const candidate of candidates) {
    const { file, pieces, value } = candidate;
    if (hashes.has(file.hash) || copies.identicalTo(candidate)) continue;
    hashes.add(file.hash);
    const isOutlined = value >= tuning.outlinedValue && plan.rangesOf(candidate).length > 0;
    const isWanted = (piece: Piece): boolean =>
      isOutlined || baseRate(piece, tuning) >= tuning.leastRate * tuning.signatureRate;
    if (!pieces.some(isWanted)) continue;
    const packFile = await loader.open(file);
    const best = maxOf(pieces.map(baseValue));
    const interests = new Map<Piece, number>();
    const interest = ({ line }: CodeSymbol): number => {
      const piece = pieces[pieceAt(pieces, line)];
      if (!piece || !isWanted(piece)) return 0;
      return getOrCreate(interests, piece, () =>
        copies.originalOf(packFile, piece) ? 0 : Math.sqrt(baseValue(piece) / best),
      );
    };
    inclusions.push({ packFile, reasons: candidate.reasons(), weight: Math.sqrt(best), interest });
  }
  addSignatures(plan, inclusions, limit);
}
