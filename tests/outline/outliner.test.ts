import { afterEach, expect, test, vi } from "vitest";
import { Tree } from "web-tree-sitter";
import { grammarOf } from "../../src/outline/languages.js";
import { loadGrammar } from "../../src/outline/load.js";
import { outlineText } from "../../src/outline/outliner.js";
import { plainOutline } from "../../src/outline/plain.js";
import { outline, repeat } from "./helpers.js";

afterEach(() => vi.restoreAllMocks());

const functions = (count) => repeat(count, (i) => `function f${i}() {}\n`);

/** Makes time pass only when the clock is read, once `isRunning` says so. */
function tickingClock(isRunning = () => true) {
  let now = 0;
  return vi.spyOn(performance, "now").mockImplementation(() => (isRunning() ? now++ : now));
}

async function spyOnQueries(path) {
  return vi.spyOn((await loadGrammar(grammarOf(path))).runtime, "_ts_query_matches_wasm");
}

test("broken source keeps what parses, and says where it broke", async () => {
  const { names, problem } = await outline("a.ts", "function a() {}\nconst = = 1;\nfunction b() {}\n");
  expect(names).toEqual(["a", "b"]);
  expect(problem).toBe("syntax error at line 2");
});

test("a late parse gives chunks alone, and the next file starts afresh", async () => {
  const text = functions(2000);
  await outline("a.js", "");
  const clock = tickingClock();
  expect(await outline("a.js", text, 5)).toMatchObject(plainOutline(text, "not parsed within 5 ms"));
  expect(clock.mock.calls.length).toBeLessThan(20);
  expect((await outline("a.js", "class Next {}")).map).toEqual(["class Next: class Next"]);
});

test("a late query stops, and gives no half of an outline", async () => {
  const query = await spyOnQueries("a.js");
  const clock = tickingClock(() => query.mock.calls.length > 0);
  expect(await outline("a.js", functions(2000), 5)).toMatchObject({
    names: [],
    problem: "not parsed within 5 ms",
  });
  // A query that ran to its end would read the clock over a hundred times.
  expect(clock.mock.results.at(-1).value).toBeLessThan(20);
});

test("every tree is freed, also after a failure", async () => {
  const freed = vi.spyOn(Tree.prototype, "delete");
  await outline("a.rs", "outer! { fn a() {} }");
  expect(freed).toHaveBeenCalledTimes(2);

  (await spyOnQueries("a.rs")).mockImplementation(() => {
    throw new Error("trap");
  });
  await expect(outline("a.rs", "fn a() {}")).rejects.toThrow("trap");
  expect(freed).toHaveBeenCalledTimes(3);
});

test("an outline is plain data", async () => {
  const { symbols, imports, exports } = await outline(
    "a.ts",
    "import a from 'a'; /** B. */ export class B { c = 1 }",
  );
  expect(JSON.parse(JSON.stringify([symbols, imports, exports]))).toStrictEqual([symbols, imports, exports]);
});

test("positions count UTF-16 code units", async () => {
  const { symbol } = await outline("a.ts", "const a = '🚀在'; function 運賃() {}");
  expect(symbol("運賃")).toMatchObject({ column: 18, endColumn: 34, signature: "function 運賃()" });
});

test("deep nesting does not hide the code around it", async () => {
  const nested = `${"(".repeat(50_000)}1${")".repeat(50_000)}`;
  const { map } = await outline("a.ts", `const deep = ${nested};\nfunction after() {}`);
  expect(map).toEqual(["variable deep: const deep = …", "function after: function after()"]);
});

test("brackets that never close do not hide the code before them", async () => {
  const { names, problem } = await outline("a.ts", `function before() {}\n${"(".repeat(50_000)}`);
  expect(names).toEqual(["before"]);
  expect(problem).toMatch(/^syntax error/);
});

test("a line of 5 MB is one chunk with a short signature", async () => {
  expect(await outline("a.js", `var data = "${"x".repeat(5_000_000)}";`)).toMatchObject({
    map: ["variable data: var data = …"],
    chunks: [{ startLine: 1, endLine: 1 }],
  });
});

test.each([
  ["a.js", 100_000, (names) => `var ${names};`],
  ["a.go", 5000, (names) => `package a\nvar ${names} int\n`],
  ["a.py", 5000, (names) => `${names} = values\n`],
])("one statement in %s can declare %i names", async (path, count, declare) => {
  const { symbols } = await outline(path, declare(repeat(count, (i) => `,a${i}`).slice(1)));
  expect(symbols.length).toBe(count);
});

test("a page's own script is read for requests, and a minified library beside it is not", async () => {
  const library = `${repeat(200, (i) => `function f${i}(a){return g(a,${i})};`)}\nfetch("/library");`;
  const page = `<script>\n${library}\n</script>\n<script>\nfetch("/own");\n</script>\n`;
  const { uses } = await outlineText(page, "html", 100_000);
  expect(uses.endpoints.senders.map(({ key }) => key)).toEqual(["/own"]);
});
