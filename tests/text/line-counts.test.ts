import fc from "fast-check";
import { expect, test } from "vitest";
import { loadTokenizer } from "../../src/tokens/tokenizer.js";

const piece = fc.constantFrom(
  "\n",
  "\n",
  "\n",
  "\r",
  " ",
  "  ",
  "\t",
  "\f",
  "\u00a0",
  "\u2028",
  "/",
  "//",
  "}",
  ";",
  "'s",
  "word",
  "Word",
  "123",
  "é",
  "…",
  "语",
);

test.each(["o200k_base", "cl100k_base"])("counting by lines gives %s's own count", async (name) => {
  const { countTokens } = await import(`gpt-tokenizer/encoding/${name}`);
  const { count } = await loadTokenizer(name);
  const property = fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
    expect(count(pieces.join(""))).toBe(countTokens(pieces.join("")));
  });
  fc.assert(property, { seed: 4, numRuns: 5000 });
});
