import fc from "fast-check";
import { expect, test } from "vitest";
import { indexesWhere, pathColumn, pathLookup, pathRows } from "../../src/core/columns.js";
import { mapList, narrowed, succeeding } from "../../src/core/derived.js";
import { placesIn, replaceIn } from "../../src/core/list-changes.js";
import { bestFirst } from "../../src/core/numbers.js";
import { baseName, byPath, isWithin } from "../../src/core/paths.js";
import { Run } from "../../src/core/run.js";

const path = fc
  .array(fc.constantFrom("a", "a.b", "a0", "b", "é"), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join("/"));
const edit = fc.record({
  dropped: fc.array(path, { maxLength: 2 }),
  added: fc.uniqueArray(path, { maxLength: 8 }),
});

test("after any edits, what is derived from a list is what a plain pass gives", async () => {
  const lengths = pathColumn(({ path }) => path.length);
  const rows = pathRows((path) => path.split("/").map((part) => part.length));
  const named = pathLookup(baseName);
  const property = fc.asyncProperty(fc.array(edit, { maxLength: 10 }), async (edits) => {
    let whole = [];
    for (const [version, { dropped, added }] of edits.entries()) {
      const items = added.map((path) => ({ path, version })).sort(byPath);
      const kept = whole.filter(
        ({ path }) => !added.includes(path) && !dropped.some((each) => isWithin(path, each)),
      );
      whole = succeeding(whole, replaceIn(whole, dropped, items));
      expect(whole).toEqual([...kept, ...items].sort(byPath));
      for (const list of [whole, narrowed(whole, ({ path }) => !path.endsWith("b"))]) {
        const paths = list.map(({ path }) => path);
        const { starts, values } = await rows(list, new Run());
        expect([...lengths(list)]).toEqual(paths.map(({ length }) => length));
        expect(paths.map((_, at) => [...values.subarray(starts[at], starts[at + 1])])).toEqual(
          paths.map((each) => each.split("/").map(({ length }) => length)),
        );
        expect(named(list)("a")).toEqual(list.filter(({ path }) => baseName(path) === "a"));
        expect(indexesWhere(list, "deep", (each) => each.includes("/")).map((at) => paths[at])).toEqual(
          paths.filter((each) => each.includes("/")),
        );
        expect(mapList(list, "odd", (item) => (item.version % 2 ? item : undefined))).toEqual(
          list.filter((item) => item.version % 2),
        );
        expect([...placesIn(whole, list)]).toEqual(whole.map((item) => list.indexOf(item)));
      }
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 150 });
});

test("a long list is derived in steps, and an edit then converts only itself", async () => {
  let converted = 0;
  const rows = pathRows((path) => [++converted && path.length]);
  const list = Array.from({ length: 5000 }, (_, at) => ({ path: `f${at}` })).sort(byPath);
  expect((await rows(list, new Run())).values).toHaveLength(5000);
  await rows(succeeding(list, replaceIn(list, [], [{ path: "new" }])), new Run());
  expect(converted).toBe(5001);
});

test("bestFirst orders as a stable sort does", () => {
  const property = fc.property(fc.array(fc.nat(5)), (scores) => {
    const indexes = [...scores.keys()];
    expect([...bestFirst(Int32Array.from(indexes).reverse(), scores)]).toEqual(
      indexes.sort((a, b) => scores[b] - scores[a]),
    );
  });
  fc.assert(property, { seed: 2 });
});
