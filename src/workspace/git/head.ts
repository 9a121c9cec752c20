import { resolve } from "node:path";
import { RepobriefError } from "../../core/errors.js";
import type { Run } from "../../core/run.js";
import { findTop, headStamp } from "./git-folder.js";
import type { GitMemory } from "./git-memory.js";
import { runGit, tryGit } from "./run-git.js";

export interface GitContext {
  git: GitMemory;
  run: Run;
}

export interface Head {
  /** The file in which git lists the boundary commits of a shallow clone. */
  shallowFile: string;
  /** The commit is absent before the first commit. */
  head?: string;
  branch?: string;
}

/**
 * Calls `read` with the files' commit, or with `HEAD` for the working tree. Returns undefined outside git. If
 * git fails, it also returns undefined, and adds a warning that starts with `outcome`.
 */
export async function withHead<T>(
  { root, commit }: { root: string; commit?: string },
  outcome: string,
  { git, run }: GitContext,
  read: (head: Head, top: string) => Promise<T>,
): Promise<T | undefined> {
  const top = findTop(root);
  if (!top) return undefined;
  try {
    const current = await git.recallStored("head", headStamp(top), () => locateHead(root));
    return await read(commit ? { shallowFile: current.shallowFile, head: commit } : current, top);
  } catch (error) {
    if (!(error instanceof RepobriefError && error.code === "git_failed")) throw error;
    // Reading the ignore rules may already have reported the same failure.
    if (!run.warnings.some((warning) => warning.includes("git")))
      run.warn(`${outcome}, because ${error.message}.`);
    return undefined;
  }
}

/** Runs git only once if possible, since starting a process takes as long as making a small pack. */
async function locateHead(root: string): Promise<Head> {
  const place = ["rev-parse", "--git-path", "shallow"];
  const all = await tryGit(root, [...place, "HEAD^{commit}", "--symbolic-full-name", "HEAD"]);
  // Before the first commit, HEAD names a branch and nothing else.
  const unborn = async (): Promise<string> =>
    `${await runGit(root, place)}\n${(await tryGit(root, ["symbolic-ref", "--quiet", "HEAD"])).stdout}`;
  const [shallow = "", head, name = ""] = (all.exitCode === 0 ? all.stdout : await unborn()).split("\n");
  return {
    shallowFile: resolve(root, shallow),
    head: head || undefined,
    branch: /^refs\/heads\/(.+)/.exec(name)?.[1],
  };
}
