// Measures the error of `estimateTokens` on real code, and the builders' memory on huge inputs.
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Project, rulesOf } from "../src/builders/project.js";
import { estimateTokens } from "../src/builders.js";
import { resolveFolder } from "../src/config/real-path.js";
import { groupBy, sum } from "../src/core/collections.js";
import { packageFile } from "../src/core/package-files.js";
import { grammarOf, languageOf } from "../src/outline/languages.js";
import { formatNumber } from "../src/text/wording.js";
import { loadTokenizer } from "../src/tokens/tokenizer.js";
import { percentile } from "./retrieval/averages.js";

const FILES_PER_LANGUAGE = { most: 1000, least: 100 };
const SIZES = { least: 400, most: 200_000 };

async function measureEstimate(folders: readonly string[]): Promise<void> {
  const { count } = await loadTokenizer("o200k_base");
  const files = folders.map(resolveFolder).flatMap((root) =>
    new Project(rulesOf(root))
      .all()
      .filter((path) => grammarOf(path))
      .map((path) => join(root, path)),
  );
  const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;
  console.log(
    "Language, files, error of the total, 5th and 95th percentile of a file's error, files within 20%",
  );
  for (const [language, all] of groupBy(files, languageOf)) {
    const step = Math.ceil(all.length / FILES_PER_LANGUAGE.most);
    const counts = all
      .filter((_, at) => at % step === 0)
      .map((file) => readFileSync(file, "utf8"))
      .filter(({ length }) => length >= SIZES.least && length <= SIZES.most)
      .map((text) => ({ estimate: estimateTokens(text), exact: count(text) }));
    if (counts.length < FILES_PER_LANGUAGE.least) continue;
    const errors = counts.map(({ estimate, exact }) => estimate / exact - 1);
    const total = sum(counts, ({ estimate }) => estimate) / sum(counts, ({ exact }) => exact) - 1;
    const within = errors.filter((error) => Math.abs(error) <= 0.2).length / errors.length;
    console.log(
      [
        language,
        counts.length,
        ...[total, percentile(errors, 0.05), percentile(errors, 0.95), within].map(percent),
      ].join("\t"),
    );
  }
}

/** Runs a call in its own process, and prints how far memory rises above its level after loading. */
function measureCall(name: string, cwd: string, call: string, setUp = ""): void {
  const script = `import * as builders from "${pathToFileURL(packageFile("dist/builders.js"))}";
    ${setUp};
    const [before, start] = [process.memoryUsage.rss(), performance.now()];
    builders.${call};
    console.log(process.resourceUsage().maxRSS * 1024 - before, performance.now() - start);`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    cwd,
    encoding: "utf8",
  });
  const [bytes = 0, ms = 0] = output.split(" ").map(Number);
  console.log(
    `${name.padEnd(50)} ${formatNumber(bytes / 1e6).padStart(4)} MB ${formatNumber(ms).padStart(7)} ms`,
  );
}

function inRepository(work: (root: string) => void): void {
  const root = mkdtempSync(join(tmpdir(), "repobrief-bench-"));
  try {
    execFileSync("git", ["init", "-q", root]);
    work(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

const linesOf = (count: number, seed: number): string =>
  Array.from({ length: count }, (_, at) => `export const value${at} = compute(${seed}, "some text");\n`).join(
    "",
  );

await measureEstimate(process.argv.slice(2));
inRepository((root) => {
  for (let part = 0; part < 10; part++) appendFileSync(join(root, "huge.ts"), linesOf(100_000, part));
  measureCall("Review: a 50 MB diff of one file", root, "buildReviewContext()");
  measureCall("Implementation: that file as the task", root, 'buildImplementationContext("huge.ts")');
  measureCall("Issue: it mentions that file", root, 'buildIssueContext({ title: "huge.ts:9" })');
  const output =
    'globalThis.kept = Buffer.alloc(5e7, "huge.ts(9,1): error TS1: no\\n"); const output = kept.toString()';
  measureCall("Fix: 50 MB of errors", root, "buildFixContext({ output })", output);
  writeFileSync(join(root, "huge.ts"), "x".repeat(5e7));
  measureCall("Review: 50 MB in one line", root, "buildReviewContext()");
});
inRepository((root) => {
  for (let file = 0; file < 5000; file++) writeFileSync(join(root, `${file}.ts`), linesOf(200, file));
  measureCall("Review: a 50 MB diff of 5,000 files", root, "buildReviewContext()");
});
inRepository((root) => {
  for (let file = 0; file < 50; file++)
    writeFileSync(join(root, `${file}.ts`), linesOf(file % 2 ? 35_000 : 150_000, file));
  measureCall("Review: a 240 MB diff of 50 files", root, "buildReviewContext()");
  const title = Array.from({ length: 50 }, (_, file) => `${file}.ts:900`).join(" ");
  measureCall("Issue: it mentions those 50", root, `buildIssueContext({ title: "${title}" })`);
});
