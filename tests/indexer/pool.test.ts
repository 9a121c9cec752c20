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
