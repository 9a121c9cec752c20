import { resolve } from "node:path";
import type { Activity, Change, LineCount } from "../core/activity.js";
import { required } from "../core/collections.js";
import { RepobriefError } from "../core/errors.js";
import type { Run } from "../core/run.js";
import type { FileRecord, FileSet } from "./file-set.js";
import { loadChanges } from "./git/changes.js";
import { type Commit, depthKey, type GitNotes, loadHistory } from "./git/history.js";
import { countLines } from "./git/line-counts.js";
import { findTop } from "./git/repository.js";
import { runGit, tryGit } from "./git/run-git.js";
import { findUncommitted } from "./git/uncommitted.js";

export interface ActivityContext {
  notes: GitNotes;
  now: number;
  run: Run;
}

interface GitFacts {
  /** Empty before the first commit. */
  history: Commit[];
  uncommitted: string[];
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

/** A file set lasts one request, in which git is asked for its head once. */
const heads = new WeakMap<FileSet, Promise<Head>>();
/** With the search terms that are later kept beside it. */
const BYTES_A_CHANGE = 1500;

/** Files that were written this soon after a folder's oldest arrived with it, as a copy or a download. */
const COPYING_MS = 2 * 60 * 1000;
/** A commit of this many files is ordinary work, however small the repository. */
const ORDINARY_COMMIT = 20;

/** A clean file is as old as its last commit. A changed one, or one outside git, goes by its own time. */
export async function readActivity(
  files: FileSet,
  records: readonly FileRecord[],
  context: ActivityContext,
): Promise<Activity> {
  const { history = [], uncommitted = [], branch } = (await askGit(files, records, context)) ?? {};
  const writtenAt = (path: string): number => files.timesOf?.(path)?.mtimeMs ?? 0;
  const times = new Map<string, number>();
  if (history.length > 0) {
    const most = Math.max(ORDINARY_COMMIT, files.records.length / 2);
    for (const { time, paths } of history.toReversed())
      for (const path of paths.length > most ? [] : paths) times.set(path, time);
    for (const path of uncommitted) times.set(path, writtenAt(path));
  } else {
    const oldest = files.records.reduce((time, { path }) => Math.min(time, writtenAt(path)), Infinity);
    for (const { path } of records)
      if (writtenAt(path) > oldest + COPYING_MS) times.set(path, writtenAt(path));
  }

  const ages = new Map<string, number>();
  for (const { path } of records) {
    const time = times.get(path);
    if (time !== undefined) ages.set(path, Math.max(0, context.now - time));
  }
  return { ages, uncommitted: uncommitted.sort(), ...(branch && { branch }) };
}

/** The commits whose messages a search reads. The same head gives the same array while `memory` holds it. */
export async function readChanges(
  files: FileSet,
  { notes, memory, run }: Omit<ActivityContext, "now"> & { memory: Memory },
): Promise<readonly Change[]> {
  const changes = await withHead(files, "The history is not searched", run, async ({ head, shallowFile }) => {
    if (!head) return [];
    const request = { folder: files.root, commit: head, shallowFile };
    const key = `changes ${files.root} ${head} ${depthKey(request)}`;
    const remembered = memory.get<Change[]>(key);
    if (remembered) return remembered;
    const loaded = await loadChanges(request, notes);
    return memory.set(key, loaded, loaded.length * BYTES_A_CHANGE);
  });
  return changes ?? [];
}

export async function readLineCounts(
  files: FileSet,
  changes: readonly Change[],
  run: Run,
): Promise<Map<string, LineCount[]>> {
  if (changes.length === 0) return new Map();
  const count = (): Promise<Map<string, LineCount[]>> => countLines(files.root, changes);
  return (await withHead(files, "The lines of past changes are not counted", run, count)) ?? new Map();
}

function askGit(
  files: FileSet,
  records: readonly FileRecord[],
  { notes, run }: ActivityContext,
): Promise<GitFacts | undefined> {
  return withHead(files, "Recency goes by the files' own times", run, async (found) => {
    const { shallowFile, indexFile, head, branch } = found;
    const history = head ? await loadHistory({ folder: files.root, commit: head, shallowFile }, notes) : [];
    const isFixed = files.commit !== undefined || records.length === 0;
    const uncommitted = isFixed ? [] : await findUncommitted({ files, records, head, indexFile }, notes, run);
    return { history, uncommitted, branch };
  });
}

/** Undefined outside git, and when git fails, which is then a warning that starts with `outcome`. */
async function withHead<T>(
  files: FileSet,
  outcome: string,
  run: Run,
  read: (head: Head) => Promise<T>,
): Promise<T | undefined> {
  if (!findTop(files.root)) return undefined;
  try {
    if (!heads.has(files)) heads.set(files, locateHead(files.root, files.commit));
    return await read(await required(heads.get(files), "the head"));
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
