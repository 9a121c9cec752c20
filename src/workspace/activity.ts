import { resolve } from "node:path";
import type { Activity } from "../core/activity.js";
import { RepobriefError } from "../core/errors.js";
import type { Run } from "../core/run.js";
import type { FileRecord, FileSet } from "./file-set.js";
import { type Commit, type GitNotes, loadHistory } from "./git/history.js";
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

async function askGit(
  files: FileSet,
  records: readonly FileRecord[],
  { notes, run }: ActivityContext,
): Promise<GitFacts | undefined> {
  const { root, commit } = files;
  if (!findTop(root)) return undefined;
  try {
    const { shallowFile, indexFile, head, branch } = await locateHead(root, commit);
    const history = head ? await loadHistory({ folder: root, commit: head, shallowFile }, notes) : [];
    const isFixed = commit !== undefined || records.length === 0;
    const uncommitted = isFixed ? [] : await findUncommitted({ files, records, head, indexFile }, notes, run);
    return { history, uncommitted, branch };
  } catch (error) {
    if (!(error instanceof RepobriefError && error.code === "git_failed")) throw error;
    // Reading the ignore rules may have met the same failure, and said so.
    if (!run.warnings.some((warning) => warning.includes("git")))
      run.warn(`Recency goes by the files' own times, because ${error.message}.`);
    return undefined;
  }
}

/** In one process where it can, since each takes as long to start as a small pack takes to make. */
async function locateHead(
  root: string,
  commit: string | undefined,
): Promise<{ shallowFile: string; indexFile: string; head?: string; branch?: string }> {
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
