import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packageFile } from "../../src/core/package-files.js";
import { prefilterForTerms } from "../../src/text/known-terms.js";
import { termsOfText } from "../../src/text/terms.js";

const missed = (text) => termsOfText(text).filter((term) => !prefilterForTerms([term]).test(text));

test("the sieve lets through every word of the manual that has the term", () => {
  const words = new Set(readFileSync(packageFile("docs/packing.md"), "utf8").split(/\s+/));
  expect([...words].flatMap(missed)).toEqual([]);
});

test("and every name, whatever stemming does to its end", () => {
  const endings = "biliti bility bly ies y ying ational enci izer ousli iviti eed ing ed ement le".split(" ");
  const pieces = fc.constantFrom(...endings, ..."a b hop fil sens Us HTTP 2 _ __ é ﬁ 日本".split(" "));
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 5 }), (parts) => missed(parts.join("")).length === 0),
    { seed: 8, numRuns: 5000 },
  );
});

test("it stops text that has none of the terms", () => {
  expect(prefilterForTerms(termsOfText("retry uploads")).test("Sends the file again.")).toBe(false);
});
