import { expect, test } from "vitest";
import { Run } from "../../src/core/run.js";
import { sha256 } from "../../src/core/sha256.js";
import { teamPath } from "../../src/core/team-paths.js";
import { grammarOf, languageOf } from "../../src/outline/languages.js";
import { outlineText } from "../../src/outline/outliner.js";
import { TeamGraph } from "../../src/team/team-graph.js";

const at = (path: string) => teamPath("acme/api", path);

const TEXTS = {
  [at("lib/index.ts")]: "export * from './pay';\nexport function version() {}\n",
  [at("lib/pay.ts")]: "export function pay() {}\n",
  [at("tax.ts")]: "function rate() {}\nexport function tax() {}\n",
  [at("use.ts")]:
    "import { pay, version } from './lib';\nimport { tax } from './tax';\npay();\ntax();\nversion();\n",
};

test("edges come from the candidates alone, and one file's mentions from all that it uses", async () => {
  const files = Object.entries(TEXTS).map(([path, text]) => ({
    repo: "acme/api",
    path,
    hash: sha256(text),
    size: text.length,
    language: languageOf(path),
  }));
  const fetched = new Set();
  const outlineOf = ({ path }) => fetched.add(path) && outlineText(TEXTS[path], grammarOf(path), 100_000);
  const corpus = {
    text: async ({ path }) => TEXTS[path],
    outlines: (some) => Promise.all(some.map(outlineOf)),
  };
  const graph = await TeamGraph.of({ corpus, files, run: new Run() }, [files[1], files[3]]);

  expect(graph.usagesOf([at("lib/pay.ts")])).toEqual([[{ references: 2, isTested: false }]]);
  expect(graph.dependencyCount(at("use.ts"))).toBe(3);
  expect(fetched.has(at("tax.ts"))).toBe(false);
  const calls = (await graph.resolvedIn(at("use.ts"))).filter(({ kind }) => kind === "call");
  expect(calls.map(({ line, target }) => [line, target])).toEqual([
    [3, { path: at("lib/pay.ts"), symbol: 0 }],
    [4, { path: at("tax.ts"), symbol: 1 }],
    [5, { path: at("lib/index.ts"), symbol: 0 }],
  ]);
  const { mentions } = await graph.mentionsOf([{ path: at("lib/pay.ts"), symbol: 0 }]);
  expect(mentions.map(({ path, line }) => [path, line])).toEqual([
    [at("use.ts"), 1],
    [at("use.ts"), 3],
  ]);
});
