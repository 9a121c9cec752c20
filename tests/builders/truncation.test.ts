import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { estimateTokens, fitToBudget, readFileSafely, truncateFile } from "../../src/builders.js";
import { loadTokenizer } from "../../src/tokens/tokenizer.js";
import { folder } from "../support/workspace.js";

const numbered = (count) => Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join("");
const linesIn = (ranges) =>
  ranges.flatMap(({ startLine, endLine }) =>
    Array.from({ length: endLine - startLine + 1 }, (_, at) => startLine + at),
  );

test("the estimate is characters by four, rounded down", () => {
  expect(["", "abc", "abcd", "abcdefg"].map(estimateTokens)).toEqual([0, 0, 1, 1]);
});

test("windows of ten lines a side are merged where they overlap, and joined by dots", () => {
  const { content, kept, dropped, _metadata } = truncateFile(numbered(200), 100, [100, 5, 110]);
  expect(kept).toEqual([
    { startLine: 1, endLine: 15 },
    { startLine: 90, endLine: 120 },
  ]);
  expect(dropped).toEqual([
    { startLine: 16, endLine: 89 },
    { startLine: 121, endLine: 200 },
  ]);
  expect(content).toMatch(/^line 1\n.*line 15\n\.\.\.\nline 90\n.*line 120\n\.\.\.\n$/s);
  expect(_metadata).toMatchObject({ truncated: true, estimatedTokens: estimateTokens(content) });
  expect(truncateFile(numbered(9), 5, [5], { contextLines: 1 }).content).toBe(
    "...\nline 4\nline 5\nline 6\n...\n",
  );
  expect(truncateFile(numbered(9), 2, [50])).toMatchObject({
    content: "line 1\nline 2\n...\n",
    _metadata: { warnings: ["It has 9 lines, so there is no line 50."] },
  });
});

test("a long line is cut between characters", () => {
  const { content, cutLines } = truncateFile(`a\n${"q".repeat(1999)}🚀 and more\n${"r".repeat(2000)}`, 10);
  expect(content).toBe(`a\n${"q".repeat(1999)}...\n${"r".repeat(2000)}`);
  expect(cutLines).toEqual([2]);
});

test("each line is kept or reported, within the limit, and targets come first", () => {
  const property = fc.property(
    fc.nat(300),
    fc.nat(120),
    fc.array(fc.integer({ min: -2, max: 320 }), { maxLength: 12 }),
    fc.nat(15),
    (count, maxLines, targets, contextLines) => {
      const { content, kept, dropped, _metadata } = truncateFile(numbered(count), maxLines, targets, {
        contextLines,
      });
      const shown = linesIn(kept);
      expect(shown.length).toBeLessThanOrEqual(maxLines);
      expect([...shown, ...linesIn(dropped)].sort((a, b) => a - b)).toEqual(
        linesIn([{ startLine: 1, endLine: count }]),
      );
      expect(content.match(/\d+/g)?.map(Number) ?? []).toEqual(shown);
      expect(content.match(/^\.\.\.$/gm)?.length ?? 0).toBe(dropped.length);
      expect(_metadata.truncated).toBe(count > maxLines);
      if (count <= maxLines) expect(content).toBe(numbered(count));
      const real = [...new Set(targets)].filter((line) => line >= 1 && line <= count);
      expect(shown).toEqual(expect.arrayContaining(real.slice(0, maxLines)));
      const windows = new Set(
        real.flatMap((line) =>
          linesIn([
            { startLine: Math.max(1, line - contextLines), endLine: Math.min(count, line + contextLines) },
          ]),
        ),
      );
      if (count > maxLines && windows.size > 0 && windows.size <= maxLines)
        expect(new Set(shown)).toEqual(windows);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("sections are cut in proportion, and a small one keeps 100 tokens", () => {
  const { a, b, c, _metadata } = fitToBudget(
    { a: "a".repeat(120_000), b: "b".repeat(40_000), c: "c".repeat(800) },
    4100,
  );
  expect([a, b, c].map(estimateTokens)).toEqual([3000, 1000, 100]);
  expect(_metadata).toMatchObject({ estimatedTokens: 4100, truncated: true, sections: ["a", "b", "c"] });
  expect(fitToBudget({ a: "a".repeat(200_000) })._metadata.estimatedTokens).toBe(32_000);
});

test.each(["estimate", "o200k_base"])(
  "with %s, a budget is never exceeded, and is used to within 5%",
  async (name) => {
    const tokenizer = name === "estimate" ? estimateTokens : (await loadTokenizer(name)).count;
    const text = fc
      .tuple(
        fc.constantFrom("const a = 1;\n", "🚀", "word ", "日本語\n", `${"long ".repeat(200)}\n`),
        fc.nat(3000),
      )
      .map(([piece, length]) => piece.repeat(length / piece.length));
    const property = fc.property(
      fc.array(text, { maxLength: 8 }),
      fc.integer({ min: name === "estimate" ? 0 : 200, max: 3000 }),
      (texts, budget) => {
        const { _metadata, ...fitted } = fitToBudget({ ...texts }, budget, { tokenizer });
        const [sizes, costs] = [texts.map(tokenizer), Object.values(fitted).map(tokenizer)];
        const total = (numbers) => numbers.reduce((sum, each) => sum + each, 0);
        expect(_metadata.estimatedTokens).toBe(total(costs));
        expect(total(costs)).toBeLessThanOrEqual(budget);
        if (total(sizes) <= budget) return void expect(Object.values(fitted)).toEqual(texts);
        expect(total(costs)).toBeGreaterThanOrEqual(budget * 0.95);
        for (const [at, kept] of Object.values(fitted).entries()) {
          expect(kept.isWellFormed() && texts[at].startsWith(kept.replace(/\.\.\.$/, ""))).toBe(true);
          expect(_metadata.truncations.some(({ section }) => section === `${at}`)).toBe(kept !== texts[at]);
          // One character can be three tokens.
          const slack = name === "estimate" ? 0 : 3;
          if (budget >= 100 * texts.length)
            expect(costs[at]).toBeGreaterThanOrEqual(Math.min(100, sizes[at]) - slack);
        }
      },
    );
    fc.assert(property, { seed: 2, numRuns: name === "estimate" ? 1000 : 100 });
  },
);

test("wrong arguments are refused by name", () => {
  expect(() => fitToBudget({ a: "" }, Number.NaN)).toThrow("budget: expected a whole number");
  expect(() => fitToBudget({ files: [] })).toThrow("files: expected text");
  expect(() => estimateTokens(["a"])).toThrow("text: expected text");
  expect(() => truncateFile("a", -1)).toThrow("maxLines: expected");
});

test("reading stops at 50,000 lines or 4 MB, and what cannot be read gives a note", () => {
  const { at } = folder({
    "long.txt": numbered(80_000),
    "wide.txt": `a${"é".repeat(3_000_000)}`,
    "utf16.txt": iconv.encode("在庫\r\nb\r\nc\r\n", "utf-16le", { addBOM: true }),
    "huge.bin": "",
  });
  truncateSync(at("huge.bin"), 2 ** 32);
  execFileSync("mkfifo", [at("pipe")]);
  expect(readFileSafely(at("long.txt"))).toMatchObject({
    content: numbered(50_000),
    _metadata: { truncated: true },
  });
  expect(readFileSafely(at("wide.txt")).content).toMatch(/^aé{2000000,2100000}$/);
  expect(readFileSafely(at("utf16.txt"), 2).content).toBe("在庫\nb\n");
  for (const [name, note] of [
    ["gone.txt", "does not exist"],
    ["huge.bin", "is not text"],
    ["pipe", "is not a file"],
  ])
    expect(readFileSafely(at(name))).toMatchObject({
      content: "",
      _metadata: { warnings: [`${at(name)} ${note}.`] },
    });
});
