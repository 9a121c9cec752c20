import { expect, test } from "vitest";
import { FITTED_NAMES } from "../../bench/retrieval/fit/contests.js";
import { fit } from "../../bench/retrieval/fit/fit.js";
import { reportHeldOut } from "../../bench/retrieval/fit/held-out.js";
import { fitWeights } from "../../bench/retrieval/fit/softmax.js";
import { FITTED } from "../../src/rank/fitted.js";

const row = (...values) => ({ columns: [...values.keys()], values, offset: 0 });
const loose = (isPositive) => [0, 1].map(() => ({ isPositive, stiffness: 1e-6 }));
const [marked, plain] = [row(1, 0), row(0, 0)];
const contests = (won, lost) => [
  { wanted: [marked], others: [plain], weight: won },
  { wanted: [plain], others: [marked], weight: lost },
];

test("a signal that is right three times in four gets the logarithm of those odds", () => {
  expect(fitWeights(contests(300, 100), loose(false))[0]).toBeCloseTo(Math.log(3), 3);
  expect(fitWeights(contests(100, 300), loose(false))[0]).toBeCloseTo(-Math.log(3), 3);
  expect(fitWeights(contests(100, 300), loose(true))[0]).toBe(0);
});

test("held-out weights know nothing of their own repository, and the order of samples does not matter", () => {
  const samples = Object.entries({ "a/a": "path", "b/b": "density" }).flatMap(([repo, signal]) =>
    [1, 2, 3].map((id) => ({
      set: "asks",
      case: { id: `${repo}${id}`, repo, query: "cart", gold_files: ["gold"] },
      files: [
        { path: "other", measures: {}, chunks: [] },
        { path: "gold", measures: { [signal]: 1 }, chunks: [] },
      ],
    })),
  );
  const options = { folds: 2, seed: 1 };
  const { weights, heldOut } = fit(samples, options);
  expect(weights.path[0]).toBeGreaterThan(0.2);
  expect(heldOut["b/b"].path).toEqual(weights.path);
  expect(heldOut["a/a"].path).toEqual([0, 0]);
  expect(fit(samples.toReversed(), options)).toEqual({ weights, heldOut });
});

test("the built-in weights are for today's signals", () => {
  expect(Object.keys(FITTED)).toEqual(FITTED_NAMES);
});

test("vectors and paraphrases leave the weights of words as they were, and the held-out figures show their gain", () => {
  const samplesOf = (set, measures) =>
    ["a/a", "b/b"].map((repo) => ({
      set,
      case: { id: repo, repo, query: "cart", gold_files: ["gold"] },
      files: [
        { path: "first", measures: {}, chunks: [] },
        { path: "gold", measures, chunks: [] },
      ],
    }));
  const options = { folds: 2, seed: 1 };
  const samples = [
    ...samplesOf("asks", { path: 1, meaning: 1 }),
    ...samplesOf("paraphrases", { meaning: 1, density: 1 }),
  ];
  const { weights, heldOut } = fit(samples, options);
  expect(weights).toEqual({
    ...fit(samplesOf("asks", { path: 1 }), options).weights,
    meaning: weights.meaning,
  });
  expect(reportHeldOut(samples, heldOut)).toMatch(
    /paraphrases \| n\/a \| 100.0%.*\n.*without vectors \| n\/a \| 0.0%/,
  );
});
