import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { resolveFolder } from "../src/config/real-path.js";
import { messageOf } from "../src/core/errors.js";
import { packageFile } from "../src/core/package-files.js";
import type { IndexResult } from "../src/index.js";
import { formatNumber } from "../src/text/wording.js";
import { Build } from "./build.js";
import { chartOf, describePair, pairsAmong } from "./comparison.js";
import { addComment, restoreFiles } from "./edits.js";
import { type Options, parseOptions } from "./options.js";
import { measureSingly } from "./single.js";
import { copyOnce, type Subject, subjectAt } from "./subject.js";
import {
  measureEdit,
  measureOthers,
  measurePack,
  measureSearch,
  prepareCodegraph,
} from "./versus/commands.js";
import { measureLibrary } from "./versus/library.js";
import { measureServed, Servers } from "./versus/servers.js";
import { type Result, TABLE_HEAD, tableRow } from "./versus/table.js";

/** Files younger than this are hashed on every run, which a repository in use seldom needs. */
const SETTLE_MS = 3000;

type Measure = (subject: Subject) => Iterable<Result> | AsyncIterable<Result>;

const rows = new Map<Subject, string[]>();

function open(folder: string, options: Options, scratch: string): Subject {
  const name = basename(folder);
  const work = join(options.work ?? scratch, name);
  mkdirSync(work, { recursive: true });
  const builds = [new Build(packageFile("."), options.home ?? join(work, "home"))];
  if (options.baseline)
    builds.unshift(new Build(options.baseline, options.baselineHome ?? join(work, "baseline-home")));
  const root = options.inPlace ? resolveFolder(folder) : copyOnce(folder, join(work, "workspace"));
  const subject = subjectAt({ name, root, work, builds });
  console.log(`${name}: ${formatNumber(subject.files.length)} text files`);
  return subject;
}

/** Brings every build's index up to date, with nothing left running. */
async function index({ root, builds }: Subject): Promise<void> {
  await setTimeout(SETTLE_MS);
  for (const build of builds) {
    build.stop();
    const { vectors }: IndexResult = JSON.parse(build.run(["index", "--json", "-C", root]).stdout);
    if (vectors.problem) throw new Error(vectors.problem);
  }
}

/** A measure that fails is reported, and the others still run. */
async function record(subject: Subject, measure: Measure): Promise<void> {
  try {
    for await (const result of measure(subject)) {
      const row = tableRow(subject.name, result);
      rows.set(subject, [...(rows.get(subject) ?? []), row]);
      console.error(row);
    }
  } catch (error) {
    console.error(`${subject.name}: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}

async function compareCommands(subject: Subject, { only, peers }: Options): Promise<void> {
  const wantsPeer = peers.includes("codegraph") && (only.includes("edit") || only.includes("prepare"));
  const peerRoot = wantsPeer ? prepareCodegraph(subject) : undefined;
  if (only.includes("others")) addComment(join(subject.root, subject.file));
  await index(subject);
  if (only.includes("search")) await record(subject, measureSearch);
  if (only.includes("pack")) await record(subject, measurePack);
  if (only.includes("others")) await record(subject, measureOthers);
  if (only.includes("edit")) await record(subject, () => measureEdit(subject, peerRoot));
  restoreFiles();
}

/** Commands go first, since a running server would answer them. */
async function compare(subjects: readonly Subject[], options: Options): Promise<void> {
  const { only } = options;
  for (const subject of subjects) await compareCommands(subject, options);
  const servers =
    only.includes("http") || only.includes("idle") ? subjects.map((each) => new Servers(each)) : [];
  try {
    for (const each of servers) await record(each.subject, () => each.measureBusy());
    if (only.includes("library")) for (const subject of subjects) await record(subject, measureLibrary);
    if (only.includes("idle"))
      for (const each of servers) await record(each.subject, () => each.measureIdle());
  } finally {
    for (const each of servers) await each.stop();
  }
  if (only.includes("served")) for (const subject of subjects) await record(subject, measureServed);
  if (rows.size > 0) console.log(["", TABLE_HEAD, ...[...rows.values()].flat()].join("\n"));
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "repobrief-bench-")));
process.once("exit", () => {
  restoreFiles();
  rmSync(scratch, { recursive: true, force: true });
});
process.once("SIGINT", () => process.exit(130));
process.once("SIGTERM", () => process.exit(143));
try {
  const options = parseOptions();
  console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
  const subjects = options.folders.map((folder) => open(folder, options, scratch));
  if (options.isComparing) await compare(subjects, options);
  for (const subject of subjects) {
    const pairs = pairsAmong(await measureSingly(subject, options, mkdtempSync(join(scratch, "single-"))));
    if (pairs.length > 0) console.log(`\n${pairs.map(describePair).join("\n")}`);
    if (options.chart) writeFileSync(options.chart, chartOf(pairs));
  }
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
