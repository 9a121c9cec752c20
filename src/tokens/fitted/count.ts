import { required } from "../../core/collections.js";
import { countingByLines } from "../line-counts.js";
import { FITTED_NAMES, type FittedName } from "../names.js";
import { FEATURE_NAMES, tallyFeatures, WEIGHT_UNITS } from "./features.js";
import { WEIGHTS } from "./weights.js";

/**
 * Estimates tokens for a model family whose tokenizer is not available, as a
 * weighted sum of the text's features.
 */
export function fittedCount(name: FittedName): (text: string) => number {
  const column = FITTED_NAMES.indexOf(name);
  const weights = Int32Array.from(FEATURE_NAMES, (feature) =>
    required(WEIGHTS[feature]?.[column], `the weight of ${feature}`),
  );
  // Integer units add up exactly, so a count does not depend on which lines were cached.
  const unitsOf = countingByLines((lines) => {
    let units = 0;
    tallyFeatures(lines, (feature, amount) => {
      units += (weights[feature] as number) * amount;
    });
    return units;
  });
  return (text) => Math.ceil(unitsOf(text) / WEIGHT_UNITS);
}
