import type { Measures } from "../retrieve/retriever.js";

/** The key of the weights of an input that is always 1. */
export const BIAS = "(bias)";

/** A fitted neural network with one hidden layer of ReLU units. Its output is log-odds. */
export interface Network {
  /** The weights of each input: first the direct weight to the output, then one for each hidden unit. */
  inputs: Readonly<Record<string, readonly number[]>>;
  /** For each hidden unit, its weight to the output. */
  outputs: readonly number[];
}

/** Returns the log-odds of each of `count` items. A missing measure counts as 0. */
export function evaluate({ inputs, outputs }: Network, measures: Measures, count: number): Float64Array {
  const width = outputs.length + 1;
  const sums = new Float64Array(count * width);
  const bias = inputs[BIAS] ?? [];
  for (let item = 0; item < count; item++) sums.set(bias, item * width);
  measures.forEach((values, name) => {
    const weights = inputs[name];
    if (weights) addColumn(sums, values, weights);
  });
  const results = new Float64Array(count);
  for (let item = 0; item < count; item++) {
    let total = sums[item * width] as number;
    for (let unit = 1; unit < width; unit++)
      total += Math.max(0, sums[item * width + unit] as number) * (outputs[unit - 1] as number);
    results[item] = total;
  }
  return results;
}

function addColumn(sums: Float64Array, values: ArrayLike<number>, weights: readonly number[]): void {
  for (let item = 0, width = weights.length; item < values.length; item++) {
    const value = values[item] as number;
    if (value === 0) continue;
    for (let unit = 0; unit < width; unit++)
      (sums[item * width + unit] as number) += value * (weights[unit] as number);
  }
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** The input of a network: the prior log-odds of each item, and the items' measures. */
export interface Evidence {
  offsets: readonly number[];
  measures: Measures;
}

/** The probability of each item. */
export function predict(network: Network, { offsets, measures }: Evidence): Float64Array {
  return evaluate(network, measures, offsets.length).map((value, at) =>
    sigmoid(value + (offsets[at] as number)),
  );
}
