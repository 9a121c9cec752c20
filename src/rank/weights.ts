import type { SignalWeight } from "../config/settings-schema.js";
import { SIGNALS } from "../retrieve/signals.js";
import { FITTED } from "./fitted.js";

/** One term of a score. */
export interface Signal {
  name: string;
  measure: number;
  weight: number;
  /** The measure times the weight. This is what the signal adds to the score. */
  value: number;
}

export function signalOf(name: string, measure: number, weight: number): Signal {
  return { name, measure, weight, value: measure * weight };
}

/** Interpolates each signal's weight for a query's length, where 0 is a short question and 1 a long report. */
export function weightsFor(
  length: number,
  overrides: Readonly<Record<string, SignalWeight>>,
): Map<string, number> {
  return new Map(
    Object.entries(SIGNALS).map(([name, { weight }]) => {
      const given = overrides[name] ?? weight ?? FITTED[name] ?? 0;
      const [short, long] = typeof given === "number" ? [given, given] : given;
      return [name, short + (long - short) * length];
    }),
  );
}

/** Turns log-odds into probabilities that add up to 1. */
export function softmax(scores: ArrayLike<number>): number[] {
  const odds: number[] = [];
  let [best, total] = [Number.NEGATIVE_INFINITY, 0];
  for (let at = 0; at < scores.length; at++) best = Math.max(best, scores[at] as number);
  for (let at = 0; at < scores.length; at++) {
    odds.push(Math.exp((scores[at] as number) - best));
    total += odds[at] as number;
  }
  for (let at = 0; at < odds.length; at++) (odds[at] as number) /= total;
  return odds;
}
