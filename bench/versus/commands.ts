// What a user at a terminal waits for, the start of the process included.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Build } from "../build.js";
import { addComment } from "../edits.js";
import { median, runTimed, TASK } from "../measure.js";
import { copyOnce, questionsFor, type Subject } from "../subject.js";
import type { Result } from "./table.js";

const RUNS = 3;

type Mode = "alone" | "default settings";
type Rounds = readonly (readonly string[])[];

/** Each round runs every build and then Node by itself, so that a drift in the machine's speed affects all alike. */
function interleave(subject: Subject, name: string, mode: Mode, rounds: Rounds, before?: () => void): Result {
  const run = (build: Build, args: readonly string[]): number =>
    build[mode === "alone" ? "run" : "runWithDefaults"]([...args, "-C", subject.root]).ms;
  const times = rounds.map((args) => {
    before?.();
    return [...subject.builds.map((build) => run(build, args)), runTimed([process.execPath, "-e", "0"]).ms];
  });
  const medianOf = (column: number): number => median(times.map((round) => round.at(column) ?? Number.NaN));
  const values = subject.builds.map((_, column) => medianOf(column));
  return { name: `${name}, ${mode}`, unit: "ms", values, floor: medianOf(-1) };
}

/** The first command starts the resident process, and is not timed. */
function* withResident(subject: Subject, commands: Readonly<Record<string, Rounds>>): Generator<Result> {
  try {
    for (const build of subject.builds) build.runWithDefaults(["search", TASK, "-C", subject.root]);
    for (const [name, rounds] of Object.entries(commands))
      yield interleave(subject, name, "default settings", rounds);
  } finally {
    for (const build of subject.builds) build.stop();
  }
}

export function* measureSearch(subject: Subject): Generator<Result> {
  const searches = (questions: string[]): Rounds => questions.map((question) => ["search", question]);
  yield* withResident(subject, { "`search`": searches(questionsFor(subject, "search")) });
  yield interleave(subject, "`search`", "alone", searches(questionsFor(subject, "search alone")));
}

export function* measurePack(subject: Subject): Generator<Result> {
  const rounds = questionsFor(subject, "pack alone").map((task) => [
    "pack",
    "--task",
    task,
    "--budget",
    "16k",
  ]);
  yield interleave(subject, "`pack --task` at 16k", "alone", rounds);
}

/** The subject's file must have an uncommitted edit, for `review`. */
export function* measureOthers(subject: Subject): Generator<Result> {
  const { symbol, literal, file } = subject;
  const repeated = (...args: string[]): Rounds => Array.from({ length: RUNS }, () => args);
  const commands = {
    "`refs`": repeated("refs", symbol),
    "`grep`": repeated("grep", literal),
    "`map` at 8k": repeated("map", "--budget", "8k"),
    "`tree`": repeated("tree"),
    "`review` of one edit": repeated("review", "HEAD"),
    "`pack` of a named file": repeated("pack", file),
  };
  for (const [name, rounds] of Object.entries(commands)) {
    // A command's first run in a home writes its code cache.
    interleave(subject, name, "alone", rounds.slice(0, 1));
    yield interleave(subject, name, "alone", rounds);
  }
  yield* withResident(subject, commands);
}

/** `peerRoot` is a copy that codegraph has indexed. */
export function* measureEdit(subject: Subject, peerRoot: string | undefined): Generator<Result> {
  const rounds = Array.from({ length: RUNS }, () => ["index"]);
  const edit = (): void => addComment(join(subject.root, subject.file));
  const result = interleave(subject, "`index` after an edit", "alone", rounds, edit);
  yield result;
  if (peerRoot === undefined) return;
  addComment(join(peerRoot, subject.file));
  const values = [runCodegraph(peerRoot, "sync"), ...result.values.slice(-1)];
  yield { ...result, name: "The same, against one `codegraph sync`", values };
}

const NO_TELEMETRY = { DO_NOT_TRACK: "1" };

function runCodegraph(root: string, ...args: string[]): number {
  return runTimed(["codegraph", ...args], { cwd: root, env: NO_TELEMETRY }).ms;
}

/** codegraph writes into the repository, so it gets a copy of its own. Undefined if it is not on the PATH. */
export function prepareCodegraph({ root, work }: Subject): string | undefined {
  if (spawnSync("codegraph", ["--version"], { env: { ...process.env, ...NO_TELEMETRY } }).error)
    return undefined;
  const copy = copyOnce(root, join(work, "codegraph"));
  if (!existsSync(join(copy, ".codegraph"))) runCodegraph(copy, "init", ".");
  return copy;
}
