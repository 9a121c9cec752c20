import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { countLeading, getOrCreate, groupBy, maxOf, required, sum } from "../../src/core/collections.js";
import { roleOf } from "../../src/core/file-role.js";
import * as paths from "../../src/core/paths.js";
import { coversLine, formatRange, mergeRanges, overlaps } from "../../src/core/ranges.js";
import { Run } from "../../src/core/run.js";

test.each([
  ["src/a.test.TS", "src", "a.test.TS", "a", ".ts", 2],
  ["v1.2/Makefile", "v1.2", "Makefile", "Makefile", "", 2],
  [".gitignore", "", ".gitignore", ".gitignore", "", 1],
  ["a/b/.env.local", "a/b", ".env.local", ".env", ".local", 3],
  ["", "", "", "", "", 0],
])("takes the path %j apart", (path, folder, name, ...rest) => {
  const { folderOf, baseName, stemOf, extensionOf, depthOf } = paths;
  const parts = [folderOf, baseName, stemOf, extensionOf, depthOf].map((part) => part(path));
  expect(parts).toEqual([folder, name, ...rest]);
  expect(paths.joinPath(folder, name)).toBe(path);
});

test("a folder holds neither its parent nor a sibling with a longer name", () => {
  expect(["src", "src/a", "src2/a", ""].filter((path) => paths.isWithin(path, "src"))).toEqual([
    "src",
    "src/a",
  ]);
  const root = resolve("repo");
  const inside = [".", "a/b", "..a", "..", "../repo2"].map((path) =>
    paths.toWorkspacePath(root, resolve(root, path)),
  );
  expect(inside).toEqual(["", "a/b", "..a", undefined, undefined]);
});

test("paths sort by code unit", () => {
  const sorted = [..."éaZa"].map((path) => ({ path })).sort(paths.byPath);
  expect(sorted.map(({ path }) => path).join("")).toBe("Zaaé");
});

test("merged ranges cover the same lines, with gaps between them", () => {
  const range = fc
    .tuple(fc.nat(30), fc.nat(5))
    .map(([at, more]) => ({ startLine: at + 1, endLine: at + 1 + more }));
  const covered = (ranges) => Array.from({ length: 40 }, (_, line) => coversLine(ranges, line));
  const property = fc.property(fc.array(range.map(Object.freeze)), (ranges) => {
    const merged = mergeRanges(ranges);
    expect(covered(merged)).toEqual(covered(ranges));
    expect(merged.slice(1).every(({ startLine }, i) => startLine > merged[i].endLine + 1)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test("ranges include both ends", () => {
  const range = { startLine: 3, endLine: 5 };
  expect([5, 6].map((startLine) => overlaps(range, { startLine, endLine: 9 }))).toEqual([true, false]);
  expect(formatRange(range)).toBe("3-5");
});

test("collections", () => {
  expect(Object.fromEntries(groupBy(["a", "bb", "c"], (text) => text.length))).toEqual({
    1: ["a", "c"],
    2: ["bb"],
  });
  expect(getOrCreate(new Map([["a", 0]]), "a", () => 1)).toBe(0);
  expect(sum(["a", "bb"], (text) => text.length)).toBe(3);
  expect([maxOf([]), maxOf(new Float64Array(500_000).fill(2))]).toEqual([0, 2]);
  expect([0, 2, 9].map((limit) => countLeading([1, 2, 2, 3], (item) => item <= limit))).toEqual([0, 3, 4]);
  expect(required(0, "zero")).toBe(0);
  expect(() => required(undefined, "the row")).toThrow("the row is missing");
});

test("a run reports progress, and each warning once", () => {
  const reports = [];
  const run = new Run({ onProgress: (progress) => reports.push(progress) });
  for (const message of "aba") run.warn(message);
  run.progress("reading", 1, 2);
  expect([run.warnings, reports]).toEqual([["a", "b"], [{ stage: "reading", done: 1, total: 2 }]]);
});

test("pausing lets an abort into an endless loop", async () => {
  const run = new Run({ signal: AbortSignal.timeout(1) });
  const work = async () => {
    for (;;) await run.pause();
  };
  await expect(work()).rejects.toMatchObject({ name: "TimeoutError" });
});

test.each([
  ["source", "src/latest.ts src/contest/a.py src/__generated__/a.ts java/com/example/A.java CMakeLists.txt"],
  ["source", "auth/tokenStore.ts secrets/rotate.go pkg/__init__.py"],
  ["test", "a.test.tsx a_test.go test_a.py IOTest.java __tests__/a.js spec/a.rb App.Tests/A.cs test.js"],
  ["doc", "README README.md docs/conf.py specs/login.md LICENSE.txt"],
  ["example", "examples/a.ts benches/a.rs"],
  ["vendored", "vendor/a/a_test.go third_party/a.c"],
  ["data", "a.json words.txt"],
])("gives the role %s to %s", (role, files) => {
  expect(files.split(" ").filter((path) => roleOf(path) !== role)).toEqual([]);
});
