import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { ABLATIONS, orderWithout } from "../../bench/retrieval/ablation.js";
import { average, percentile } from "../../bench/retrieval/averages.js";
import { readCases } from "../../bench/retrieval/cases.js";
import { placesIn } from "../../bench/retrieval/codegraph/explore.js";
import { editSiteRecall, fileAccuracy, functionAccuracy, ndcg } from "../../bench/retrieval/metrics.js";
import { planShards, sampleOfEachSet } from "../../bench/retrieval/plan.js";
import { readWeights } from "../../bench/retrieval/weights.js";
import { signalOf } from "../../src/rank/weights.js";
import { folder, workspaceAt } from "../support/workspace.js";

const at = (path, startLine = 1, endLine = 9) => ({ path, startLine, endLine });
const span = (path, start, end) => ({ path, start, end });
const valid = { id: "one", repo: "acme/shop", commit: "abcdef0", query: "charge", gold_files: ["a"] };

test("NDCG ranks chunks, and gains once for each rank that is hit", () => {
  const results = [at("x"), at("x", 10, 19), at("a"), at("a", 10, 19)];
  expect(ndcg(results, [{ path: "a" }])).toBe(1 / 2);
  // (1 + 1 / log2 5) / (1 + 1 / log2 3)
  expect(ndcg(results, [{ path: "x" }, span("a", 12, 30)])).toBeCloseTo(0.8772, 4);
  // 1 / (1 + 1 / log2 3)
  expect(ndcg(results, [span("x", 1, 2), span("x", 3, 4)])).toBeCloseTo(0.6131, 4);
  const eleven = [..."abcdefghijk"].map((path) => at(path));
  expect(ndcg(eleven, [{ path: "k" }])).toBe(0);
  expect(ndcg(eleven, eleven)).toBe(1);
});

test("accuracy needs all of the gold, or k of it", () => {
  const results = [at("a"), at("a", 10, 19), at("x"), at("b")];
  expect([1, 2, 3].map((k) => fileAccuracy(results, ["a", "b"], k))).toEqual([1, 0, 1]);
  const functions = [span("a", 19, 25), span("b", 2, 3)];
  expect([1, 3, 4].map((k) => functionAccuracy(results, functions, k))).toEqual([0, 0, 1]);
});

test("an edit site is recalled only if each of its lines is shown", () => {
  const shown = [at("a", 10, 19), at("a", 1, 9), at("a", 21, 30), at("b", 20, 20)];
  expect(editSiteRecall(shown, [span("a", 5, 15), span("b", 20, 20)])).toBe(1);
  expect(editSiteRecall(shown, [span("a", 5, 15), span("a", 19, 21)])).toBe(0);
});

test("NDCG is averaged by repository, and the rest by case", () => {
  const scored = (repo, value) => ({ repo, scores: { "NDCG@10": value, "File Acc@1": value } });
  const cases = [scored("a", 1), scored("a", 1), scored("a", 1), scored("b", 0), { repo: "c", scores: {} }];
  expect([average(cases, "NDCG@10"), average(cases, "File Acc@1")]).toEqual([0.5, 0.75]);
  expect(average(cases, "Function Acc@10")).toBeUndefined();
  expect(percentile([...Array(20).keys()], 0.95)).toBe(18);
});

test("an ablation chooses each file's best chunk again", () => {
  const result = (place, values) => ({
    ...place,
    signals: Object.entries(values).map(([name, value]) => signalOf(name, 1, value)),
  });
  const results = [
    result(at("a", 1), { "file-all": 5, "chunk-all": 4, "best-in-file": -4 }),
    result(at("b", 1), { path: 4.5 }),
    result(at("a", 7), { "file-all": 5, "chunk-size": 1, "best-in-file": -4, "further-chunk": -1 }),
  ];
  const without = (...names) => orderWithout(results, names).map((each) => each.path + each.startLine);
  expect(without()).toEqual(["a1", "b1", "a7"]);
  expect(without("file-all")).toEqual(["b1", "a1", "a7"]);
  expect(without("chunk-all")).toEqual(["a7", "b1", "a1"]);
  expect(ABLATIONS.get("all of graph")).toContain("used-by-best");
});

test("a large repository is split between jobs, in commit order", () => {
  const located = (clone, time) => ({ case: valid, set: "s", clone, time, files: 10 });
  const cases = [
    located("small", 0),
    ...Array.from({ length: 40 }, (_, index) => located("big", 39 - index)),
  ];
  const shards = planShards(cases, 2).map(
    ({ name, cases }) => `${name} ${cases[0].time}-${cases.at(-1).time}`,
  );
  expect(shards).toEqual(["big.1 0-19", "big.2 20-39", "small.1 0-0"]);
});

test("a sample takes the same cases of each set in any order, and grows by adding cases", () => {
  const cases = ["s", "t"].flatMap((set) =>
    Array.from({ length: 30 }, (_, index) => ({ set, case: { ...valid, id: `${set}${index}` } })),
  );
  const five = sampleOfEachSet(cases, 5);
  expect(five.map(({ set }) => set).join("")).toBe("sssssttttt");
  expect(five.slice(0, 5)).not.toEqual(cases.slice(0, 5));
  expect(sampleOfEachSet(cases.toReversed(), 5)).toEqual(five.toReversed());
  expect(sampleOfEachSet(cases, 9)).toEqual(expect.arrayContaining(five));
  expect(sampleOfEachSet(cases)).toEqual(cases);
});

test("codegraph is credited with the numbered lines under each file's heading, and not with names", () => {
  const output = [
    "- `Feed` (model/feed.go:24) — 15 callers",
    "**`ui/feed.go`** — show(method)\n\n```go\n3\t\n4\tfunc show() {\n\n... (gap) ...\n\n9\t}\n```",
    "**`model/user.go`** — Users(type_alias)\n\n```go\n7\ttype Users []User\n```",
  ].join("\n\n");
  const lines = placesIn(output).map(({ path, startLine }) => `${path}:${startLine}`);
  expect(lines).toEqual(["ui/feed.go:3", "ui/feed.go:4", "ui/feed.go:9", "model/user.go:7"]);
});

test("bad input is refused with its place", () => {
  const good = `\uFEFF${JSON.stringify(valid)}\r\n\r\n`;
  const files = folder({
    good,
    torn: `${good}{`,
    outside: good + JSON.stringify({ ...valid, root: "../x" }),
    weights: JSON.stringify({ "acme/shop": { sise: [1, 2] } }),
  });
  expect(readCases(files.at("good"))).toEqual([{ case: valid, set: "good" }]);
  expect(() => readCases(files.at("torn"))).toThrow("torn:3: not JSON");
  expect(() => readCases(files.at("outside"))).toThrow("outside:3: root: expected a path inside");
  expect(() => readWeights(files.at("weights"), ["acme/till"])).toThrow("no weights for acme/till");
  expect(() => readWeights(files.at("weights"), ["acme/shop"])).toThrow("sise is not a signal");
});

test("a run measures what it can, and leaves the clone alone", () => {
  const scratch = folder();
  const clone = workspaceAt(scratch.at("repos/acme+shop")).write({
    "lib/pay.ts": "export function chargeCard(card: string) {\n  return card.length;\n}\n",
    "lib/cart.ts": "export function addItem(item: string) {\n  return [item];\n}\n",
    "large.txt": "Too large to keep.\n",
  });
  clone.git("init", "-q", "-b", "main");
  const commit = clone.commit().git("rev-parse", "HEAD").trim();
  const blob = clone.git("rev-parse", "HEAD:large.txt").trim();
  clone.remove("lib/pay.ts");
  const head = clone.commit().git("rev-parse", "HEAD");
  rmSync(clone.at(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));

  const [common, site] = [{ ...valid, commit, gold_files: ["lib/pay.ts"] }, [span("lib/pay.ts", 1, 3)]];
  const lines = (...cases) => cases.map((each) => JSON.stringify({ ...common, ...each })).join("\n");
  scratch.write({
    "asks.jsonl": lines(
      { root: "lib", query: "chargeCard", targets: [{ path: "lib/pay.ts" }] },
      { id: "lost", root: "lib", query: "addItem", targets: [{ path: "lib/gone.ts" }] },
    ),
    "bugs.jsonl": lines(
      { query: "chargeCard is wrong\r\nIt counts the card.", gold_spans: site, gold_functions: site },
      { id: "no-commit", commit: "0".repeat(40) },
      { id: "no-clone", repo: "acme/till" },
    ),
  });
  const flags =
    "--cases asks.jsonl --cases bugs.jsonl --repos repos --work work --ablate --titles --dump dump --misses misses";
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", "tsx", "bench/retrieval/main.ts", ...flags.split(" ")],
    { encoding: "utf8", env: { ...process.env, INIT_CWD: scratch.root } },
  );

  expect(stderr).toMatch(/no-commit\. .* lacks commit 0+\.\n.*no-clone\. .* no clone named acme\+till/);
  expect(status).toBe(1);
  expect(stdout).toContain("| repobrief | 2 | 0.500 |");
  expect(stdout).toContain("1 case measured, 2 not measured.");
  expect(stdout).toContain("| repobrief | 1 | 100.0% | 100.0% | 100.0% | 100.0% | 100.0% |");
  expect(stdout).toContain("| BM25 baseline | 1 | 100.0% | 100.0% | 100.0% | n/a | 100.0% |");
  expect(stdout).toContain("| Without | NDCG@10 |");
  const read = (name) => readFileSync(scratch.at(name), "utf8").trim().split("\n");
  expect(read("misses").slice(0, 2)).toEqual(["asks lost: addItem", "  gold lib/gone.ts: not returned"]);
  const samples = read("dump").map((line) => JSON.parse(line));
  expect(samples.map(({ set }) => set)).toEqual(["asks", "asks", "bugs", "bugs-titles"]);
  expect(samples[3].case.query).toBe("chargeCard is wrong");
  expect(samples[0].files[0]).toMatchObject({
    path: "lib/pay.ts",
    measures: { "file-all": 1 },
    chunks: [{ startLine: 1, endLine: 3, measures: { "chunk-all": 1 } }],
  });
  expect([clone.git("rev-parse", "HEAD"), existsSync(clone.at("lib/pay.ts"))]).toEqual([head, false]);
});
