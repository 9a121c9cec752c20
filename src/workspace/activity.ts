import { resolve } from "node:path";
import type { Activity, Change, LineCount } from "../core/activity.js";
import { RepobriefError } from "../core/errors.js";
import { findPath, type Listed } from "../core/lists.js";
import type { Run } from "../core/run.js";
import type { FileRecord, FileSet } from "./file-set.js";
import { loadChanges } from "./git/changes.js";
import { headStamp, indexStamp } from "./git/git-folder.js";
import type { GitMemory } from "./git/git-memory.js";
import { type Commit, depthKey, type GitNotes, loadHistory } from "./git/history.js";
import { countLines } from "./git/line-counts.js";
import { findTop } from "./git/repository.js";
import { runGit, tryGit } from "./git/run-git.js";
import { MAX_PATHSPECS, Uncommitted } from "./git/uncommitted.js";

interface ActivityContext {
  git: GitMemory;
  notes: GitNotes;
  now: number;
  run: Run;
}

type Asking = Pick<ActivityContext, "git" | "run">;

interface GitFacts {
  /** Empty before the first commit. */
  history: Commit[];
  /** It may have files that were not asked about. */
  uncommitted: Iterable<string>;
  branch?: string;
}

interface Head {
  shallowFile: string;
  indexFile: string;
  /** Absent before the first commit. */
  head?: string;
  branch?: string;
}

interface Memory {
  get<T>(key: string): T | undefined;
  set<T>(key: string, value: T, bytes: number): T;
}

/** With the search terms that are later kept beside it. */
export const BYTES_A_CHANGE = 1500;

/** Files that were written this soon after a folder's oldest arrived with it, as a copy or a download. */
const COPYING_MS = 2 * 60 * 1000;
/** A commit of this many files is ordinary work, however small the repository. */
const ORDINARY_COMMIT = 20;

/** A clean file is as old as its last commit. A changed one, or one outside git, goes by its own time. */
export async function readActivity(
  files: FileSet,
  chosen: readonly Listed[],
  context: ActivityContext,
): Promise<Activity> {
  const { history = [], uncommitted: all = [], branch } = (await askGit(files, chosen, context)) ?? {};
  const uncommitted = [...all].filter((path) => findPath(chosen, path)).sort();
  const times = new Map<string, number>();
  if (history.length > 0) {
    const most = Math.max(ORDINARY_COMMIT, files.records.length / 2);
    for (const { time, paths } of history.toReversed())
      for (const path of paths.length > most ? [] : paths) times.set(path, time);
    for (const path of uncommitted) times.set(path, findPath(files.records, path)?.mtimeMs ?? 0);
  } else {
    const oldest = files.records.reduce((time, { mtimeMs = 0 }) => Math.min(time, mtimeMs), Infinity);
    for (const { path, mtimeMs = 0 } of files.records)
      if (mtimeMs > oldest + COPYING_MS) times.set(path, mtimeMs);
  }

  const ages = new Map<string, number>();
  for (const [path, time] of times)
    if (findPath(chosen, path)) ages.set(path, Math.max(0, context.now - time));
  return { ages, uncommitted, ...(branch && { branch }) };
}

/** The commit that the working tree is on. Undefined outside git, and before the first commit. */
export function readHead(root: string, context: Asking): Promise<string | undefined> {
  return withHead({ root }, "The current commit is unknown", context, async ({ head }) => head);
}

/** The commits whose messages a search reads. The same head gives the same array while `memory` holds it. */
export async function readChanges(
  files: FileSet,
  context: Omit<ActivityContext, "now"> & { memory: Memory },
): Promise<readonly Change[]> {
  const { notes, memory } = context;
  const changes = await withHead(
    files,
    "The history is not searched",
    context,
    async ({ head, shallowFile }) => {
      if (!head) return [];
      const request = { folder: files.root, commit: head, shallowFile };
      const key = `changes ${files.root} ${head} ${depthKey(request)}`;
      const remembered = memory.get<Change[]>(key);
      if (remembered) return remembered;
      const loaded = await loadChanges(request, notes);
      return memory.set(key, loaded, loaded.length * BYTES_A_CHANGE);
    },
  );
  return changes ?? [];
}

export async function readLineCounts(
  files: FileSet,
  changes: readonly Change[],
  context: Asking,
): Promise<Map<string, LineCount[]>> {
  if (changes.length === 0) return new Map();
  const count = (): Promise<Map<string, LineCount[]>> => countLines(files.root, changes);
  return (await withHead(files, "The lines of past changes are not counted", context, count)) ?? new Map();
}

function askGit(
  files: FileSet,
  chosen: readonly Listed[],
  context: ActivityContext,
): Promise<GitFacts | undefined> {
  const { git, notes, run } = context;
  return withHead(files, "Recency goes by the files' own times", context, async (found, top) => {
    const { shallowFile, indexFile, head, branch } = found;
    const isFixed = files.commit !== undefined || chosen.length === 0;
    if (!head) return { history: [], uncommitted: isFixed ? [] : chosen.map(({ path }) => path), branch };
    const request = { folder: files.root, commit: head, shallowFile };
    const history = await git.recall("history", `${head} ${depthKey(request)}`, () =>
      loadHistory(request, notes),
    );
    if (isFixed) return { history, uncommitted: [], branch };

    const read = (only?: readonly Listed[]): Promise<Uncommitted> =>
      Uncommitted.read(files.root, { head, indexFile }, only);
    const isFew = !git.isLasting && chosen.length <= MAX_PATHSPECS;
    const index = await (isFew ? read(chosen) : git.recall("index", `${head} ${indexStamp(top)}`, read));
    const records = isFew
      ? chosen.flatMap(({ path }): FileRecord | [] => findPath(files.records, path) ?? [])
      : files.records;
    return { history, uncommitted: await index.among(records, files, notes, run), branch };
  });
}

/** Undefined outside git, and when git fails, which is then a warning that starts with `outcome`. */
export async function withHead<T>(
  { root, commit }: Pick<FileSet, "root" | "commit">,
  outcome: string,
  { git, run }: Asking,
  read: (head: Head, top: string) => Promise<T>,
): Promise<T | undefined> {
  const top = findTop(root);
  if (!top) return undefined;
  try {
    const [key, stamp] = commit ? ["commit", commit] : ["head", `${top} ${headStamp(top)}`];
    return await read(await git.recall(key, stamp, () => locateHead(root, commit)), top);
  } catch (error) {
    if (!(error instanceof RepobriefError && error.code === "git_failed")) throw error;
    // Reading the ignore rules may have met the same failure, and said so.
    if (!run.warnings.some((warning) => warning.includes("git")))
      run.warn(`${outcome}, because ${error.message}.`);
    return undefined;
  }
}

/** In one process where it can, since each takes as long to start as a small pack takes to make. */
async function locateHead(root: string, commit: string | undefined): Promise<Head> {
  const places = ["rev-parse", "--git-path", "shallow", "--git-path", "index"];
  const all = await tryGit(root, [
    ...places,
    `${commit ?? "HEAD"}^{commit}`,
    "--symbolic-full-name",
    commit ?? "HEAD",
  ]);
  // Before the first commit, HEAD names a branch and nothing else.
  const unborn = async (): Promise<string> =>
    `${await runGit(root, places)}\n${(await tryGit(root, ["symbolic-ref", "--quiet", "HEAD"])).stdout}`;
  const [shallow = "", index = "", head, name = ""] = (
    all.exitCode === 0 ? all.stdout : await unborn()
  ).split("\n");
  return {
    shallowFile: resolve(root, shallow),
    indexFile: resolve(root, index),
    head: head || undefined,
    branch: /^refs\/heads\/(.+)/.exec(name)?.[1],
  };
}
