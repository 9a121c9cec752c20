import fc from "fast-check";
import { expect, test } from "vitest";
import { bestFirst, selectBest, take } from "../../src/core/numbers.js";

test("selecting the best gives the same indexes as sorting, and loses none of the others", () => {
  const scoreLists = fc.array(fc.integer({ min: -3, max: 6 }), { maxLength: 60 });
  fc.assert(
    fc.property(scoreLists, fc.nat(70), (list, count) => {
      const scores = Float32Array.from(list);
      const indexes = Int32Array.from(list.keys()).reverse();
      const sorted = take(bestFirst(indexes.slice(), scores), count);
      expect([...selectBest(indexes, scores, count)].sort()).toEqual(sorted.sort());
      expect([...indexes.sort()]).toEqual([...list.keys()]);
    }),
    { seed: 20, numRuns: 500 },
  );
});
