import fc from "fast-check";
import { expect, test } from "vitest";
import { layoutBreaks, MID_STATEMENT } from "../../src/outline/breaks.js";
import { outlineText } from "../../src/outline/outliner.js";
import { plainOutline } from "../../src/outline/plain.js";
import { GRAMMARS } from "../../src/outline/registry.js";
import { Lines } from "../../src/text/lines.js";
import { outline, repeat } from "./helpers.js";

const statements = (count, indent) => repeat(count, (i) => `${indent}total = total + price(${i}) * 100;\n`);

async function firstLines(path, text) {
  const lines = text.split("\n");
  return (await outline(path, text)).chunks.map(({ startLine }) => lines[startLine - 1]);
}

test("an empty file is one chunk", async () => {
  const chunks = [{ startLine: 1, endLine: 1 }];
  expect(plainOutline("")).toEqual({ symbols: [], imports: [], exports: [], chunks });
  expect((await outline("a.ts", "")).chunks).toEqual(chunks);
});

test("a symbol is a chunk with its comment, and tiny ones share one", async () => {
  const large = (name) => `/** ${name} */\nfunction ${name}() {\n${statements(12, "  ")}}\n\n`;
  const text = `${large("a")}${large("b")}${repeat(5, (i) => `const c${i} = ${i};\n`)}${large("d")}`;
  expect(await firstLines("a.ts", text)).toEqual(["/** a */", "/** b */", "const c0 = 0;"]);
});

test("only a large class is split into its members", async () => {
  const cart = (count) =>
    `class Cart {\n${repeat(count, (i) => `  @step\n  m${i}() {\n${statements(12, "    ")}  }\n`)}}\n`;
  expect(await firstLines("a.ts", cart(3))).toEqual(["class Cart {"]);
  expect(await firstLines("a.ts", cart(5))).toEqual(["class Cart {", ...Array(4).fill("  @step")]);
});

test("a large function is split at its paragraphs, apart from its neighbours", async () => {
  const paragraphs = repeat(3, (i) => `  // Step ${i}.\n${statements(30, "  ")}\n`);
  const text = `const a = 1;\nfunction run() {\n${paragraphs}}\nconst b = 2;\n`;
  expect(await firstLines("a.ts", text)).toEqual([
    "const a = 1;",
    "function run() {",
    "  // Step 1.",
    "  // Step 2.",
    "const b = 2;",
  ]);
});

test("a file of tests is split between its cases", async () => {
  const cases = repeat(
    3,
    (i) => `  test("${i}", () => {\n${statements(15, "    ")}\n${statements(15, "    ")}  });\n`,
  );
  expect(await firstLines("a.test.ts", `describe("cart", () => {\n${cases}});\n`)).toEqual([
    'describe("cart", () => {',
    '  test("1", () => {',
    '  test("2", () => {',
  ]);
});

test("text is split at headings, but not at a comment in a code block", async () => {
  const prose = `${"word ".repeat(70)}\n\n`;
  const text = `# One\n\n${prose}\`\`\`sh\nls\n\n# comment\n${prose}\`\`\`\n\n## Two\n\n${prose}Three\n-----\n${prose}`;
  for (const path of ["a.md", "a.txt"])
    expect(await firstLines(path, text)).toEqual(["# One", "## Two", "Three"]);
});

test("a large function is not split inside a string, nor after its decorators", async () => {
  const options = repeat(30, (i) => `    option_${i}="some value",\n`);
  const query = `    query = """\n${"select a from b\n\n".repeat(20)}"""\n`;
  const text = `@job(\n${options})\ndef run():\n${statements(20, "    ")}\n${query}${statements(30, "    ")}`;
  expect(await firstLines("a.py", text)).toEqual(["@job(", '    query = """']);
});

test.each(["end", "end)", "end.freeze", "fi", "done < list", "esac", "elsif ready", "rescue Timeout"])(
  "no chunk starts at `%s`",
  async (closer) => {
    const text = repeat(4, (i) => `open ${i}\n${statements(20, "  ")}\n${closer}\n`);
    expect(await firstLines("script", text)).toEqual(["open 0", "open 2"]);
  },
);

test.each([
  ["-- Step.", true],
  ["@step", true],
  ["@total ||= 0", false],
])("`%s` holds on to the line below it: %s", (line, holds) => {
  expect(layoutBreaks(new Lines(`${line}\nrun\n`))[2] === MID_STATEMENT).toBe(holds);
});

test("text without headings is split at blank lines", async () => {
  const text = repeat(3, (i) => `Paragraph ${i}\n${"some more words\n".repeat(70)}\n`);
  expect(await firstLines("notes", text)).toEqual(["Paragraph 0", "Paragraph 1", "Paragraph 2"]);
});

test("chunks cover every line once, and symbols lie inside the text and their containers", async () => {
  const piece = fc.constantFrom(
    ...[
      "\n",
      "\n\n",
      "  ",
      "{",
      "}",
      "(",
      ")",
      ";",
      "// c\n",
      "/** d */",
      "# h\n",
      "```\n",
      "🚀",
      "@a ",
      '"',
    ],
    ...["function f() {", "class A {", "export const a = 1", "def f():\n  ", "fn f() {", "m! {", "impl A {"],
    ...[
      "func F() {}",
      "const (",
      "int a, b;",
      "import a",
      "use a::{",
      ...['app.get("/", h);', "app.use(h)\n", "#[test]\n", "function A() { return <a/> }", "# %%\n", "%a\n"],
      ...["CREATE TABLE a (b int,", "ALTER TABLE a ADD b int", "model A {\n", "<script>", "</script>"],
      statements(20, "  "),
      "x".repeat(2500),
    ],
  );
  const grammar = fc.constantFrom(undefined, ...GRAMMARS.map(({ name }) => name));
  const property = fc.asyncProperty(fc.array(piece, { size: "medium" }), grammar, async (pieces, name) => {
    const lines = new Lines(pieces.join(""));
    const { chunks, symbols } = await outlineText(lines.text, name, 100_000);
    let next = 1;
    for (const chunk of chunks) {
      expect(chunk.startLine).toBe(next);
      expect(chunk.endLine).toBeGreaterThanOrEqual(next);
      if (chunk.endLine > next) expect(lines.slice(chunk).length).toBeLessThanOrEqual(2300);
      next = chunk.endLine + 1;
    }
    expect(next).toBe(lines.all.endLine + 1);
    for (const [index, symbol] of symbols.entries()) {
      expect(symbol.container ?? -1).toBeLessThan(index);
      expect(symbol.endLine).toBeGreaterThanOrEqual(symbol.line);
      expect(symbol.endLine).toBeLessThanOrEqual(symbols[symbol.container]?.endLine ?? lines.count);
      expect(symbol.signature).not.toContain("\n");
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});
