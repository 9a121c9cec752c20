import { expect, test } from "vitest";
import { folder, newService, packOf } from "../support/workspace.js";

async function scoresOf(files, request = {}) {
  const { byFile, warnings } = await newService().getCodeMap(folder(files).root, request);
  const symbols = Object.values(byFile).flat();
  return {
    warnings,
    scores: Object.fromEntries(symbols.map(({ name, importanceScore }) => [name, importanceScore])),
  };
}

test("a score is the sum of the weights that apply", async () => {
  const { scores } = await scoresOf({
    "domain.ts": `function plain() {}
export function exported() {}
/** Says what it does. */
function documented() {}
function complex(a) { ${"if (a) a++; ".repeat(10)}}
function twice() {}
function often() {}
export function tested() {}
twice();
twice();
${"often();\n".repeat(9)}`,
    "domain.test.ts": 'import * as domain from "./domain";\ndomain.tested();\n',
    "tool/main.py": "def _start(): pass\n",
  });
  expect(scores).toEqual({
    plain: 0,
    exported: 20,
    documented: 5,
    complex: 10,
    twice: 4,
    often: 10,
    tested: 20 + 2 + 5,
    _start: 25,
  });
});

test.each([
  [
    "npm",
    {
      "package.json": '{ "name": "a", "exports": { ".": "./dist/api.js" } }',
      "src/api.ts": 'export * from "./all";\nimport { second } from "./two";\nexport { second as other };',
      "src/all.ts": 'export { first as renamed } from "./two";',
      "src/two.ts": "export function first() {}\nexport function second() {}\nexport function hidden() {}",
    },
  ],
  [
    "Python",
    {
      "pyproject.toml": '[project]\nname = "my-lib"',
      "src/my_lib/__init__.py": "from .two import first, second as other",
      "src/my_lib/two.py": "def first(): pass\ndef second(): pass\ndef hidden(): pass",
    },
  ],
  [
    "Cargo",
    {
      "Cargo.toml": '[package]\nname = "a"',
      "src/lib.rs": "mod one;\npub mod two;\npub use crate::one::first;",
      "src/one.rs": "pub fn first() {}\npub fn hidden() {}",
      "src/two.rs": "pub fn second() {}",
    },
  ],
])("what the entry of a %s package passes on counts as an entry point's", async (_, files) => {
  const settings = { ".ai/context.yaml": "ranking:\n  priorityWeights: { referenced: 0 }" };
  expect((await scoresOf({ ...files, ...settings })).scores).toMatchObject({
    first: 45,
    second: 45,
    hidden: 20,
  });
});

test("the settings change single weights and the boost, and a misspelt weight is a warning", async () => {
  const settings = "ranking:\n  workingSetBoost: 7\n  priorityWeights:\n    exported: 1\n    hasTest: 3\n";
  const files = { ".ai/context.yaml": settings, "a.ts": "export let a;", "index.ts": "export let b;" };
  expect(await scoresOf(files, { openFiles: ["a.ts:1"] })).toEqual({
    scores: { a: 8, b: 26 },
    warnings: [expect.stringContaining("Did you mean ranking.priorityWeights.hasTests?")],
  });
});

test("of equal scores, a budget keeps the more central file's", async () => {
  const user = 'import "./z";\n';
  const files = {
    "a.ts": "export function one() {}",
    "z.ts": "export function two() {}",
    "u.ts": user,
    "v.ts": user,
  };
  const { byFile } = await newService().getCodeMap(folder(files).root, { maxTokens: 22 });
  expect(
    Object.values(byFile)
      .flat()
      .map(({ name }) => name),
  ).toEqual(["two"]);
});

test("an open file wins a task's tie", async () => {
  const workspace = folder({
    "a.ts": "export function refund() {} // a",
    "b.ts": "export function refund() {} // b",
  });
  const { metadata } = await packOf(workspace, { task: "refund", openFiles: ["b.ts"], explain: true });
  expect(metadata.ranking.map(({ path }) => path)).toEqual(["b.ts", "a.ts"]);
  expect(metadata.workingSet.openFiles).toEqual(["b.ts"]);
});
