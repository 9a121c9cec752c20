import { expect, test } from "vitest";
import { ItemCounts } from "../../src/text/item-counts.js";

test("items are counted in order of first occurrence, however many there are, and draining resets them", () => {
  const counts = new ItemCounts();
  for (const distinct of [3, 20_000, 5]) {
    const [expected, drained] = [new Map(), []];
    for (let at = 0; at < distinct * 2.5; at++) {
      const item = Math.imul(at % distinct, -1_234_567_891);
      counts.add(item);
      expected.set(item, (expected.get(item) ?? 0) + 1);
    }
    counts.drain((item, count) => drained.push([item, count]));
    expect(drained).toEqual([...expected]);
  }
});
