import fc from "fast-check";
import { expect, test } from "vitest";
import { TermCounter } from "../../src/text/term-counter.js";
import { termsOfText } from "../../src/text/terms.js";

const PARTS =
  "copy copies Retry retried filing ability HTTP Server IDs user 64 x _ __ größe 订单 . ( using ties".split(
    " ",
  );
const texts = fc
  .array(fc.constantFrom(...PARTS, " ", "\n"), { maxLength: 30 })
  .map((parts) => parts.join(""));

test("a few terms are counted as indexing would count them", () => {
  const property = fc.property(texts, fc.array(texts, { maxLength: 4 }), (query, others) => {
    const terms = [...new Set(termsOfText(query))];
    const counter = new TermCounter(terms);
    for (const text of [query, ...others]) {
      counter.count(Buffer.from(text));
      const all = termsOfText(text);
      expect([...counter.counts]).toEqual(terms.map((term) => all.filter((each) => each === term).length));
    }
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});
