import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { packageFile } from "../../src/core/package-files.js";
import { loadTokenizer } from "../../src/tokens/tokenizer.js";

describe.each(["o200k_base", "cl100k_base"])("%s", async (name) => {
  const { count } = await loadTokenizer(name);
  const library = await import(`gpt-tokenizer/encoding/${name}`);
  const expected = (text) => library.countTokens(text, { disallowedSpecial: new Set() });

  test("counts any text as the library does", () => {
    const fewLetters = fc.string({ unit: fc.constantFrom(..."aab =-\n1é世"), maxLength: 600, size: "max" });
    const loneHalves = fc.string({ unit: fc.constantFrom("\ud83d", "\ude00", "x", "\ufeff") });
    const texts = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.string({ unit: "grapheme" }),
      fewLetters,
      loneHalves,
    );
    fc.assert(
      fc.property(texts, (text) => void expect(count(text)).toBe(expected(text))),
      { seed: 8, numRuns: 2000 },
    );
  });

  test("counts ASCII, and the symbols that go with it, as the library does", () => {
    const unit = fc.oneof(
      fc.string({ unit: "binary-ascii", maxLength: 2 }),
      fc.constantFrom(
        "'s",
        "'LL",
        "'Ve",
        "HTTP",
        "Server",
        "of",
        " ",
        "  ",
        "\n",
        "\r",
        "/",
        "1234",
        "…",
        "→",
      ),
    );
    fc.assert(
      fc.property(fc.array(unit, { maxLength: 20, size: "max" }), (units) => {
        expect(count(units.join(""))).toBe(expected(units.join("")));
      }),
      { seed: 9, numRuns: 5000 },
    );
    for (let code = 0x2000; code < 0x2700; code++) {
      const text = "a#b 1#2 # ##x".replaceAll("#", String.fromCharCode(code));
      expect(count(text), text).toBe(expected(text));
    }
  });

  test.each([
    ["a lock file", readFileSync(packageFile("package-lock.json"), "utf8")],
    ["prose", readFileSync(packageFile("docs/architecture.md"), "utf8")],
    ["one long word", "ab".repeat(25_000)],
    ["a long rule", "=".repeat(5001)],
    ["a control token", "<|endoftext|>"],
  ])("counts %s as the library does", (_, text) => expect(count(text)).toBe(expected(text)));
});
