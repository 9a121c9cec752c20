const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;

/** The inverse document frequency of a term that occurs in `matching` of `total` documents. */
export function inverseFrequency(matching: number, total: number): number {
  return Math.log(1 + (Math.max(0, total - matching) + 0.5) / (matching + 0.5));
}

/** The BM25 score of `count` occurrences in a document that is `relativeLength` times the average length. */
export function bm25(count: number, relativeLength: number): number {
  const damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * relativeLength);
  return (count * (SATURATION + 1)) / (count + damping);
}

/**
 * Like `bm25` without saturation, so that a file devoted to a term stands out from a file that mentions it.
 */
export function density(count: number, relativeLength: number): number {
  return Math.log1p(count / (1 - LENGTH_PENALTY + LENGTH_PENALTY * relativeLength) / 2);
}
