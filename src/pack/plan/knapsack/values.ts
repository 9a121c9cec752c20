import { sum } from "../../../core/collections.js";
import { coversLine } from "../../../core/ranges.js";
import type { RankedFile } from "../../../rank/ranker.js";
import type { Tuning } from "./tuning.js";

/** Scaled to add up to 1, unless all are 0. */
export function toShares(weights: readonly number[]): number[] {
  const total = sum(weights, (weight) => weight) || 1;
  return weights.map((weight) => weight / total);
}

/**
 * How a file's value is spread over its chunks, whose sizes are given. A change seldom stays in the
 * chunk that matches: it reaches the next function, the imports, and places that no word points at.
 */
export function chunkShares(
  { chunks, outline }: RankedFile,
  sizes: readonly number[],
  tuning: Tuning,
): number[] {
  const own = toShares(
    chunks.map(({ chance, isMatch }) => chance ** tuning.chunkTemper * (isMatch ? 1 : tuning.unmatched)),
  );
  const bodyStart = outline.symbols.find(({ kind }) => kind !== "module")?.endLine ?? Infinity;
  const leading = outline.imports.filter(({ line }) => line <= bodyStart);
  const imports = toShares(
    chunks.map((chunk) => Number(leading.some(({ line }) => coversLine([chunk], line)))),
  );
  const even = toShares(sizes);
  const { evenShare, importShare, neighbourShare } = tuning;
  return toShares(
    own.map(
      (share, index) =>
        share * (1 - evenShare - importShare - neighbourShare) +
        (even[index] ?? 0) * evenShare +
        (imports[index] ?? 0) * importShare +
        (((own[index - 1] ?? 0) + (own[index + 1] ?? 0)) / 2) * neighbourShare,
    ),
  );
}
