import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { packageFile } from "../../src/core/package-files.js";
import { unpackOutline } from "../../src/store/packed-outline.js";
import { folder } from "../support/workspace.js";

// Loaded anew, since the set-up has all pools share one's threads.
vi.resetModules();
const { AnalysisPool } = await import("../../src/indexer/analysis-pool.js");

const built = (name) => JSON.stringify(pathToFileURL(packageFile(`dist/${name}.js`)).href);

/** The real analysis, behind a parser that some texts can break. */
const WORKER = `
  import { serveJobs } from ${built("core/thread")};
  import { analyse } from ${built("indexer/analyse")};
  serveJobs((job) => {
    const text = job.problem ? "" : Buffer.from(job.bytes).toString();
    while (text === "hang") {}
    if (text === "exit") process.exit(3);
    if (text === "throw") throw new Error("lost its way");
    return analyse({ ...job, deadlineMs: 60_000 });
  });`;

test("a file that hangs or kills the parser becomes plain text, and its neighbours are parsed", async () => {
  const script = folder({ "worker.mjs": WORKER }).at("worker.mjs");
  const pool = new AnalysisPool({ script, deadlineMs: (bytes) => (bytes === 4 ? 500 : 60_000) });
  onTestFinished(() => pool.stop());
  const texts = ["function before() {}", "hang", "exit", "throw", "function after() {}"];
  const job = { encoding: "utf-8", grammar: "javascript", wantTerms: true };
  const results = await Promise.all(texts.map((text) => pool.analyse({ ...job, bytes: Buffer.from(text) })));
  const outlines = results.map(({ outline }) => unpackOutline(outline).value);
  expect(outlines.map(({ symbols, problem }) => problem ?? symbols[0].name)).toEqual([
    "before",
    "the parser gave no answer in 1000 ms",
    "the parser exited with code 3",
    "the parser failed (lost its way)",
    "after",
  ]);
  expect(results.every(({ terms }) => terms.postings.length > 0)).toBe(true);
});

/** It answers with the id of its thread, and says that its parser takes 100 times the largest file so far. */
const TELLING = `
  import { threadId } from "node:worker_threads";
  import { serveJobs } from ${built("core/thread")};
  let parserBytes = 0;
  serveJobs(({ bytes }) => ({ threadId, parserBytes: (parserBytes = Math.max(parserBytes, bytes.length * 100)) }));`;

function tellingPool() {
  const pool = new AnalysisPool({ script: folder({ "worker.mjs": TELLING }).at("worker.mjs") });
  onTestFinished(() => pool.stop());
  return [
    pool,
    async (size) => (await pool.analyse({ bytes: new Uint8Array(size), encoding: "utf-8" })).threadId,
  ];
}

test("a hundred small files take one thread, and megabytes take more", async () => {
  const [pool, threadFor] = tellingPool();
  const threadsFor = async (sizes) => {
    pool.expect(sizes);
    return new Set(await Promise.all(sizes.map(threadFor))).size;
  };
  expect(await threadsFor(Array(100).fill(2000))).toBe(1);
  expect(await threadsFor(Array(100).fill(10_000))).toBe(Math.min(2, pool.size));
  // The thread that a huge file ends is not missing from the rest of the work.
  await threadFor(3_000_000);
  expect(new Set(await Promise.all([1, 1, 1, 1].map(threadFor))).size).toBe(Math.min(2, pool.size));
});

test("a thread that has had a huge file is replaced, which frees its memory", async () => {
  const [, threadFor] = tellingPool();
  const first = await threadFor(1000);
  expect(await threadFor(3_000_000)).toBe(first);
  expect(await threadFor(1000)).not.toBe(first);
});

test("small files do not queue behind a large one", async () => {
  const [pool, threadFor] = tellingPool();
  const sizes = [700_000, 10_000, 10_000, 10_000, 10_000];
  pool.expect(sizes);
  const [large, ...small] = await Promise.all(sizes.map(threadFor));
  expect(small.includes(large)).toBe(pool.size === 1);
});
