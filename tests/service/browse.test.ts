import { expect, test } from "vitest";
import { folder, functions, newService, repository } from "../support/workspace.js";

const FILES = {
  ".aiignore": "private/",
  "private/plan.ts": "export const plan = 1;\n",
  "src/send.ts":
    "import { pause } from './wait';\n/** Again. */\nexport function retryUpload() {\n  pause();\n}\n",
  "src/wait.ts": "export function pause() {}\n",
  "data/rows.txt": "a row of words\n".repeat(80_000),
  "wait/list.md": "# List\n",
};

test("a listing counts what is small as `tree` does, and estimates the rest", async () => {
  const [service, { root }] = [newService(), folder(FILES)];
  const [{ tokens }] = (await service.getFileMap(root, { folders: ["src"], tokens: true })).structure;
  const { entries } = await service.getFolder(root);
  expect(entries.map(({ path }) => path)).toEqual(["data", "src", "wait", ".aiignore"]);
  expect(entries.slice(0, 2)).toEqual([
    { path: "data", type: "directory", fileCount: 1, tokens: 300_000, isEstimate: true },
    { path: "src", type: "directory", fileCount: 2, tokens, isEstimate: false },
  ]);
  const pathsOf = async (request) => (await service.getFolder(root, request)).entries.map(({ path }) => path);
  expect(await pathsOf({ path: "src" })).toEqual(["src/send.ts", "src/wait.ts"]);
  expect(await pathsOf({ find: "WAIT" })).toEqual(["src/wait.ts", "wait/list.md"]);
  expect(await pathsOf({ find: "md wait" })).toEqual(["wait/list.md"]);
  expect([await pathsOf({ path: "private" }), await pathsOf({ find: "plan" })]).toEqual([[], []]);
});

test("a file comes with its symbols, and only if the rules allow it", async () => {
  const key = `ghp_${"aB3dE5gH7".repeat(4)}`;
  const [service, { root }] = [
    newService(),
    folder({ ...FILES, "key.ts": `export const key = "${key}";\n` }),
  ];
  expect(await service.getFile(root, { path: "src/send.ts" })).toMatchObject({
    text: FILES["src/send.ts"],
    language: "typescript",
    symbols: [{ name: "retryUpload", kind: "function", startLine: 2, line: 3, endLine: 5 }],
  });
  expect(JSON.stringify(await service.getFile(root, { path: "key.ts", secrets: "redact" }))).not.toContain(
    key,
  );
  const refusals = {
    "private/plan.ts": "path_excluded",
    "../x": "path_outside_workspace",
    src: "invalid_request",
    "no.ts": "path_not_found",
  };
  for (const [path, code] of Object.entries(refusals))
    await expect(service.getFile(root, { path })).rejects.toMatchObject({ code });
});

test("a result names the retrievers that found its file", async () => {
  const repo = repository()
    .commit({ "src/wait.ts": FILES["src/wait.ts"] })
    .commit({ "src/send.ts": FILES["src/send.ts"] }, "Retry an upload");
  const { results } = await newService().search(repo.root, { query: "retry an upload" });
  expect(Object.fromEntries(results.map(({ path, retrievers }) => [path, retrievers]))).toEqual({
    "src/send.ts": ["keyword", "history"],
    "src/wait.ts": ["graph"],
  });
});

test("queries with one id share a row of their own workspace's log", async () => {
  const [service, a, b] = [newService(), folder({ "a.ts": "retry" }), folder({ "a.ts": "retry" })];
  for (const query of ["re", "retry"]) await service.search(a.root, { query, queryId: "1" });
  await service.generateContext(a.root, { task: "other", queryId: "2" });
  await service.search(b.root, { query: "elsewhere", queryId: "1" });
  expect((await service.getQueries(a.root)).queries.map(({ query }) => query)).toEqual(["other", "retry"]);
});

test("progress shows the steps of another call while it runs, and none after", async () => {
  const files = Object.fromEntries(
    Array.from({ length: 30 }, (_, at) => [`f${at}.ts`, functions(`f${at}x`, 1)]),
  );
  const [service, { root }, other] = [newService(), folder(files), folder()];
  let asked = [];
  const onProgress = ({ stage, done }) => {
    if (stage === "indexing" && done === 10)
      asked = [service.getProgress(root), service.getProgress(other.root)];
  };
  await service.index(root, {}, { onProgress });
  const [own, others] = await Promise.all(asked);
  expect(own.steps).toContainEqual({ stage: "indexing", done: 10, total: 30 });
  expect(own.steps.map(({ stage }) => stage)).not.toContain("reading");
  expect([others.steps, (await service.getProgress(root)).steps]).toEqual([[], []]);
});
