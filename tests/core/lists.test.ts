import fc from "fast-check";
import { expect, test } from "vitest";
import { compareLists, replaceIn } from "../../src/core/list-changes.js";
import { byPath, isWithin } from "../../src/core/paths.js";

const path = fc.stringMatching(/^[ab](\/[ab]){0,2}(\.c)?$/);
const edit = fc.record({
  paths: fc.array(path, { maxLength: 3 }),
  items: fc.uniqueArray(path, { maxLength: 6 }),
});

test("a list is edited in place of some paths, and the edit is told by comparing the two lists", () => {
  const property = fc.property(fc.array(edit), (edits) => {
    let list = [];
    for (const { paths, items: names } of edits) {
      const items = names.map((name) => ({ path: name })).sort(byPath);
      const gone = list.filter(
        (item) => names.includes(item.path) || paths.some((top) => isWithin(item.path, top)),
      );
      const next = replaceIn(list, paths, items);
      expect(next).toEqual([...list.filter((item) => !gone.includes(item)), ...items].sort(byPath));
      const { added, removed } = compareLists(list, next);
      expect([added.map((at) => next[at]), removed.map((at) => list[at])]).toEqual([items, gone]);
      expect(replaceIn(next, [""], next)).toBe(next);
      list = next;
    }
  });
  fc.assert(property, { seed: 6, numRuns: 100 });
});
