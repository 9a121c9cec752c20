import fc from "fast-check";
import { expect, test } from "vitest";
import { Lines, shorten } from "../../src/text/lines.js";

test.each([
  ["", 0],
  ["\n", 1],
  ["a", 1],
  ["a\n", 1],
  ["a\n\nb", 3],
])("%j has %i lines", (text, count) => {
  const lines = new Lines(text);
  expect([lines.count, lines.slice(lines.all)]).toEqual([count, text]);
});

test("addresses lines from 1, and past the end", () => {
  const lines = new Lines("a\n \t\nb");
  expect(lines.slice({ startLine: 2, endLine: 9 })).toBe(" \t\nb");
  expect([1, 2, 3].map((line) => lines.isBlank(line))).toEqual([false, true, false]);
  expect([2, 9].map((line) => lines.offsetOf(line))).toEqual([2, 6]);
});

test("shorten marks a cut", () => {
  expect([4, 3].map((length) => shorten("abcd", length))).toEqual(["abcd", "ab…"]);
});

test("shorten keeps to its length and never splits a character", () => {
  const property = fc.property(
    fc.string({ unit: fc.constantFrom("q", "🚀") }),
    fc.nat(12),
    (text, length) => {
      expect(shorten(text, length).length).toBeLessThanOrEqual(length);
      expect(shorten(text, length).isWellFormed()).toBe(true);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
