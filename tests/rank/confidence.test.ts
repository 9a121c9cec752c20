import { expect, test } from "vitest";
import { assess } from "../../src/rank/confidence.js";
import { NETWORKS } from "../../src/rank/fitted-networks.js";
import { evaluate } from "../../src/rank/network.js";

test.each([
  [0.95, "high", false],
  [0.6, "medium", false],
  [0.4, "low", false],
  [0.1, "low", true],
])(
  "a probability of %d is %s, and whether the pack is cut short is %s",
  (probability, confidence, isWeak) => {
    const measures = new Map();
    const [bias] = evaluate(NETWORKS.confidence, measures, 1);
    const offsets = [Math.log(probability / (1 - probability)) - bias];
    expect(assess({ offsets, measures }, undefined)).toMatchObject({ assessment: { confidence }, isWeak });
  },
);
