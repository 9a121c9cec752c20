import type { Activity, Change, LineCount } from "../core/activity.js";
import { findPath, type Listed } from "../core/lists.js";
import type { FileRecord, FileSet } from "./file-set.js";
import { type GitContext, withHead } from "./git/head.js";
import { type Commit, loadHistory } from "./git/history.js";
import { countLines } from "./git/line-counts.js";
import { Uncommitted } from "./git/uncommitted.js";

interface GitFacts {
  /** The history is empty before the first commit. */
  history: readonly Commit[];
  /**
   * The set may include files that were not asked about. Before the first commit, all files are uncommitted.
   */
  uncommitted: Iterable<string> | "all";
  branch?: string;
}

/** When some files last changed, and the inputs from which those times were computed. */
interface ChangeTimes {
  inputs: readonly unknown[];
  times: ReadonlyMap<string, number>;
  uncommitted: readonly string[];
}

/** Files written this soon after a folder's oldest file arrived with it, in a copy or a download. */
const COPYING_MS = 2 * 60 * 1000;
/** A commit of this many files is ordinary work, however small the repository. */
const ORDINARY_COMMIT = 20;
const NO_GIT: GitFacts = { history: [], uncommitted: new Set() };

const lastTimes = new WeakMap<readonly Listed[], ChangeTimes>();

/**
 * Reads the files' ages. A clean file's age is that of its last commit. Other files
 * use their modification time.
 */
export async function readActivity(
  files: FileSet,
  chosen: readonly Listed[],
  context: GitContext & { now: number },
): Promise<Activity> {
  const facts = (await askGit(files, chosen, context)) ?? NO_GIT;
  const inputs = [files.records, facts.history, facts.uncommitted];
  let known = lastTimes.get(chosen);
  if (!known?.inputs.every((input, at) => input === inputs[at]))
    known = { inputs, ...changeTimesOf(files.records, chosen, facts) };
  lastTimes.set(chosen, known);
  const ages = new Map<string, number>();
  known.times.forEach((time, path) => {
    ages.set(path, Math.max(0, context.now - time));
  });
  return { ages, uncommitted: known.uncommitted, ...(facts.branch && { branch: facts.branch }) };
}

function changeTimesOf(
  records: readonly FileRecord[],
  chosen: readonly Listed[],
  { history, uncommitted: all }: GitFacts,
): Omit<ChangeTimes, "inputs"> {
  const uncommitted =
    all === "all" ? chosen.map(({ path }) => path) : [...all].filter((path) => findPath(chosen, path)).sort();
  const times = new Map<string, number>();
  if (history.length > 0) {
    const most = Math.max(ORDINARY_COMMIT, records.length / 2);
    for (const { time, paths } of history.toReversed())
      for (const path of paths.length > most ? [] : paths) times.set(path, time);
    for (const path of uncommitted) times.set(path, findPath(records, path)?.mtimeMs ?? 0);
  } else {
    const oldest = records.reduce((time, { mtimeMs = 0 }) => Math.min(time, mtimeMs), Infinity);
    for (const { path, mtimeMs = 0 } of records) if (mtimeMs > oldest + COPYING_MS) times.set(path, mtimeMs);
  }
  for (const path of times.keys()) if (!findPath(chosen, path)) times.delete(path);
  return { times, uncommitted };
}

/** Returns the commit at `HEAD`, or undefined outside git and before the first commit. */
export function readHead(root: string, context: GitContext): Promise<string | undefined> {
  return withHead({ root }, "The current commit is unknown", context, async ({ head }) => head);
}

export async function readLineCounts(
  files: FileSet,
  changes: readonly Change[],
  context: GitContext,
): Promise<Map<string, LineCount[]>> {
  if (changes.length === 0) return new Map();
  const count = (): Promise<Map<string, LineCount[]>> => countLines(files.root, changes);
  return (await withHead(files, "The lines of past changes are not counted", context, count)) ?? new Map();
}

function askGit(
  files: FileSet,
  chosen: readonly Listed[],
  context: GitContext,
): Promise<GitFacts | undefined> {
  const { git } = context;
  return withHead(
    files,
    "Recency goes by the files' own times",
    context,
    async ({ shallowFile, head, branch }, top) => {
      const isFixed = files.commit !== undefined || chosen.length === 0;
      if (!head) return { ...NO_GIT, ...(!isFixed && { uncommitted: "all" as const }), branch };
      const request = { folder: files.root, commit: head, shallowFile };
      const history = await loadHistory(request, git, files.commit ? "recency-of-ref" : undefined);
      if (isFixed) return { ...NO_GIT, history, branch };
      return { history, uncommitted: await Uncommitted.pathsOf(files, top, head, context), branch };
    },
  );
}
