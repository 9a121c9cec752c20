// Measures what ten times the input costs, and what a refusal costs. An argument selects rows by name.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEFAULT_SETTINGS } from "../../src/config/settings-schema.js";
import { packageFile } from "../../src/core/package-files.js";
import { formatNumber } from "../../src/text/wording.js";
import { type Finished, runTimed } from "../measure.js";
import { excesses, GROWTH, type Input, writeFiles } from "./inputs.js";

/** The main thread's heap, and the time, within which a refusal must come. */
const CAPS = { heapMB: 512, limitMs: 60_000 };

/** Runs the command with an empty cache and no model. */
function run({ args, files, stdin }: Input, caps?: typeof CAPS): Finished {
  const folder = mkdtempSync(join(tmpdir(), "repobrief-limits-"));
  const [root, flags] = [join(folder, "root"), caps ? [`--max-old-space-size=${caps.heapMB}`] : []];
  try {
    writeFiles(root, files);
    return runTimed([process.execPath, ...flags, packageFile("dist/cli/main.js"), "-C", root, ...args], {
      env: { REPOBRIEF_HOME: join(folder, "home"), REPOBRIEF_BACKGROUND: "off", REPOBRIEF_EMBEDDER: "off" },
      ...{ input: stdin, limitMs: caps?.limitMs, mayFail: caps !== undefined },
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const chosen = <T>(rows: Record<string, T>): [string, T][] =>
  Object.entries(rows).filter(([name]) => name.includes(process.argv[2] ?? ""));
const cost = ({ ms, peakMB }: Finished): string =>
  `${(ms / 1000).toFixed(1)} s, ${formatNumber(Math.round(peakMB))} MB`;

console.log("Input, size, cost at size 1, at that size, at ten times that size");
for (const [name, [size, make]] of chosen(GROWTH))
  console.log(
    [name, formatNumber(size), ...[1, size, 10 * size].map((each) => cost(run(make(each))))].join("\t"),
  );

console.log("\nPast a limit, cost");
for (const [name, [message, make]] of chosen(excesses(DEFAULT_SETTINGS.parsing.maxWorkspaceFiles))) {
  const finished = run(make(), CAPS);
  const hasMessage = message.test(finished.stderr);
  console.log(
    [name, cost(finished), ...(hasMessage ? [] : [`NOT TOLD: ${finished.stderr.slice(-400)}`])].join("\t"),
  );
  if (!hasMessage) process.exitCode = 1;
}
