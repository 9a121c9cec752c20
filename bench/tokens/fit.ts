import { required, sum } from "../../src/core/collections.js";
import { FEATURE_NAMES, tallyFeatures, UNKNOWN_BYTE } from "../../src/tokens/fitted/features.js";
import { percentile } from "../retrieval/averages.js";
import type { Counted, Samples } from "./samples.js";

/** A text's features that are not zero, and the oracles' counts. */
interface Row {
  features: (readonly [feature: number, amount: number])[];
  counts: number[];
  /** How much its error matters. */
  influence: number;
}

export type Rows = Record<keyof Samples, Row[]>;

/** How much more a count that is too low weighs than one too high. This puts the margin on the text that varies most. */
const UNDER_COST = 12;
/** Draws a weight that few passages bear on towards one token, which is high for all but a few features. */
const PRIOR = { weight: 1, strength: 1e-4 };
const [ROUNDS, SWEEPS] = [8, 1500];
/** A passage with fewer tokens than this is weighted as if it had this many. */
const TYPICAL_COUNT = 200;
const FOLDS = 7;
/** The share of packs that the margin covers, among repositories that the weights have not seen. */
const COVERED = 0.995;

function rowOf({ text, counts }: Counted, influence: number): Row {
  const amounts = new Float64Array(FEATURE_NAMES.length);
  tallyFeatures(text, (feature, amount) => {
    (amounts[feature] as number) += amount;
  });
  return { features: [...amounts.entries()].filter(([, amount]) => amount > 0), counts, influence };
}

export function rowsOf({ packs, passages }: Samples, influence = 1): Rows {
  // Unknown bytes are counted too high on purpose, and the other weights must not make up for that.
  const isKnown = ({ features }: Row): boolean => features.every(([feature]) => feature !== UNKNOWN_BYTE);
  const toRow = (sample: Counted): Row => rowOf(sample, influence);
  return { packs: packs.map(toRow), passages: passages.map(toRow).filter(isKnown) };
}

/**
 * Fits one oracle's weights, including the margin. `repositories` has each repository's rows, and `generated` is part
 * of every fold.
 */
export function fit(
  repositories: readonly Rows[],
  generated: Rows,
  oracle: number,
): { weights: number[]; margin: number } {
  const weightsOf = (some: readonly Rows[]): number[] =>
    regress(
      [...some, generated].flatMap((rows) => rows.passages),
      oracle,
    );
  const shortfalls = Array.from({ length: FOLDS }, (_, fold) => {
    const weights = weightsOf(repositories.filter((_, at) => at % FOLDS !== fold));
    const unseen = repositories.filter((_, at) => at % FOLDS === fold).flatMap((rows) => rows.packs);
    return unseen.map((row) => countOf(row, oracle) / predict(row, weights));
  });
  const margin = Math.max(1, percentile(shortfalls.flat(), COVERED));
  return { weights: weightsOf(repositories).map((weight) => weight * margin), margin };
}

function countOf({ counts }: Row, oracle: number): number {
  return required(counts[oracle], "the oracle's count");
}

function predict({ features }: Row, weights: readonly number[]): number {
  return sum(features, ([feature, amount]) => (weights[feature] as number) * amount);
}

/** Expectile regression of the relative error: least squares, repeated with more weight on the rows that fell short. */
function regress(rows: readonly Row[], oracle: number): number[] {
  const size = FEATURE_NAMES.length;
  const weights = FEATURE_NAMES.map(() => PRIOR.weight);
  for (let round = 0; round < ROUNDS; round++) {
    const gram = FEATURE_NAMES.map((_, at) => new Float64Array(size).fill(PRIOR.strength, at, at + 1));
    const targets = new Float64Array(size).fill(PRIOR.strength * PRIOR.weight);
    for (const row of rows) {
      const count = countOf(row, oracle);
      const cost = row.influence * (predict(row, weights) < count ? UNDER_COST : 1);
      const scale = cost / Math.max(count, TYPICAL_COUNT) ** 2;
      for (const [feature, amount] of row.features) {
        const products = gram[feature] as Float64Array;
        for (const other of row.features) (products[other[0]] as number) += scale * amount * other[1];
        (targets[feature] as number) += scale * amount * count;
      }
    }
    descend(gram, targets, weights);
  }
  return weights;
}

/** Coordinate descent that keeps every weight at or above zero, so that more text never counts for less. */
function descend(gram: readonly Float64Array[], targets: Float64Array, weights: number[]): void {
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [feature, products] of gram.entries()) {
      if (feature === UNKNOWN_BYTE) continue;
      let residual = targets[feature] as number;
      for (let at = 0; at < weights.length; at++)
        residual -= (products[at] as number) * (weights[at] as number);
      weights[feature] = Math.max(0, (weights[feature] as number) + residual / (products[feature] as number));
    }
  }
}
