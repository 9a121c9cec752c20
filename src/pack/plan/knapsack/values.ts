import type { RankedChunk } from "../../../rank/chunk-scores.js";
import type { DocumentFeatures } from "../../../snapshot/features.js";
import type { Tuning } from "./tuning.js";

/** Scales the weights in place so that they add up to 1, unless all are 0. */
export function normalize(weights: Float64Array): Float64Array {
  let total = 0;
  for (let at = 0; at < weights.length; at++) total += weights[at] as number;
  if (total > 0) for (let at = 0; at < weights.length; at++) (weights[at] as number) /= total;
  return weights;
}

/**
 * How a file's value is spread over its chunks. A change seldom stays in the chunk that matches: it reaches the
 * next function, the imports, and places that no word points at.
 */
export function chunkShares(
  chunks: readonly RankedChunk[],
  { columns }: DocumentFeatures,
  tuning: Tuning,
): Float64Array {
  const own = new Float64Array(chunks.length);
  for (let at = 0; at < own.length; at++) {
    const { probability, isMatch } = chunks[at] as RankedChunk;
    own[at] = probability ** tuning.chunkExponent * (isMatch ? 1 : tuning.unmatched);
  }
  normalize(own);
  const imports = normalize(new Float64Array(columns.chunkHasLeadingImport));
  const even = normalize(new Float64Array(columns.chunkLengths));
  const { evenShare, importShare, neighbourShare } = tuning;
  const shares = new Float64Array(own.length);
  for (let at = 0; at < own.length; at++) {
    const neighbours =
      (at > 0 ? (own[at - 1] as number) : 0) + (at + 1 < own.length ? (own[at + 1] as number) : 0);
    shares[at] =
      (own[at] as number) * (1 - evenShare - importShare - neighbourShare) +
      (even[at] as number) * evenShare +
      (imports[at] as number) * importShare +
      (neighbours / 2) * neighbourShare;
  }
  return normalize(shares);
}
