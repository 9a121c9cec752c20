import { maxOf, sum } from "../../../core/collections.js";
import { subtractRanges } from "../../../core/ranges.js";
import { chunkEvidence } from "../../../rank/change/chunk-evidence.js";
import type { RankedChunk } from "../../../rank/chunk-scores.js";
import { NETWORKS } from "../../../rank/fitted-networks.js";
import { predict } from "../../../rank/network.js";
import type { RankedCandidate } from "../../../rank/ranked-file.js";
import type { Query } from "../../../retrieve/query/query.js";
import type { DocumentFeatures } from "../../../snapshot/features.js";
import type { KnownCode } from "../../select/have.js";
import type { Tuning } from "./tuning.js";

/** Scales the weights in place so that they add up to 1, unless all are 0. */
export function normalize(weights: Float64Array): Float64Array {
  let total = 0;
  for (let at = 0; at < weights.length; at++) total += weights[at] as number;
  if (total > 0) for (let at = 0; at < weights.length; at++) (weights[at] as number) /= total;
  return weights;
}

/** Values the chunks of each file that is likely enough to matter. The values add up to 1. */
export function chunkValues(
  ranking: readonly RankedCandidate[],
  query: Query,
  tuning: Tuning,
): Map<RankedCandidate, Float64Array> {
  const least = maxOf(ranking.map(({ probability }) => probability)) * tuning.leastOdds;
  const values = new Map<RankedCandidate, Float64Array>();
  for (const ranked of ranking.filter(({ probability }) => probability > 0 && probability >= least)) {
    const { candidate, chunks, probability, change } = ranked;
    const [own, weight] = change
      ? [editShares(ranked, query, tuning), probability]
      : [chunkShares(chunks, candidate.features, tuning), probability ** tuning.fileExponent];
    values.set(
      ranked,
      own.map((value) => value * weight),
    );
  }
  const total = sum(values.values(), (own) => sum(own, Number)) || 1;
  for (const own of values.values()) own.set(own.map((value) => value / total));
  return values;
}

/** Limits the gain, so that a caller who already has the answer does not get a budget's worth of padding. */
const MAX_GAIN = 8;

/** Shares the value of the chunks that the caller has among the others, in place. */
export function passOnKnownValue(values: ReadonlyMap<RankedCandidate, Float64Array>, known: KnownCode): void {
  for (const [{ file, chunks }, own] of values)
    for (const [at, chunk] of chunks.entries())
      if (subtractRanges(chunk, known.rangesOf(file.path)).length === 0) own[at] = 0;
  const gain = Math.min(MAX_GAIN, 1 / sum(values.values(), (own) => sum(own, Number)));
  for (const own of values.values()) own.set(own.map((value) => value * gain));
}

/** Spreads a file's value over its chunks for a question. Some of it goes to neighbouring chunks and imports. */
function chunkShares(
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

/** Values a file's chunks for a change. One edit among many in a file is worth less than a file's only edit. */
function editShares({ candidate, chunks }: RankedCandidate, query: Query, tuning: Tuning): Float64Array {
  const likelihoods = predict(NETWORKS.chunk, chunkEvidence(candidate, chunks, query));
  const scale = sum(likelihoods, Number) ** tuning.editsExponent || 1;
  return likelihoods.map((likelihood) => likelihood / scale);
}
