import { expect, test } from "vitest";
import { formatNumber, listSome, nearest, plural, printablePath } from "../../src/text/wording.js";

test("writes numbers and lists", () => {
  expect([0, 999.6, -123, 1234567].map(formatNumber)).toEqual(["0", "1,000", "-123", "1,234,567"]);
  expect([0, 1, 1200].map((count) => plural(count, "file"))).toEqual(["0 files", "1 file", "1,200 files"]);
  expect([2, 3].map((limit) => listSome([..."abc"], limit))).toEqual(["a, b and 1 more", "a, b, c"]);
});

test.each([
  ["max_tokens", "maxTokens"],
  ["pakc", "pack"],
  ["XML", "xml"],
  ["banana", undefined],
  ["m", undefined],
])("suggests for %s: %s", (input, choice) => {
  expect(nearest(input, ["maxFiles", "maxTokens", "pack", "xml"])).toBe(choice);
});

test("quotes only paths that could upset a terminal", () => {
  expect(printablePath("my files/é.ts")).toBe("my files/é.ts");
  for (const path of ["a\nb", "a\x1b[2J", "a\x7f", "a\x9b2J", "a\u202eb"]) {
    expect(printablePath(path)).toMatch(/^"[ -~]+"$/);
    expect(JSON.parse(printablePath(path))).toBe(path);
  }
});
