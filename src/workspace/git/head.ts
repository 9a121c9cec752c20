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
  /** Where git lists the commits at which a shallow clone ends. */
  shallowFile: string;
  /** Absent before the first commit. */
  head?: string;
  branch?: string;
}

/**
 * Calls `read` with the commit that the files are of, or that the working tree is on. Undefined outside git, and
 * when git fails, which is then a warning that starts with `outcome`.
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
    // Reading the ignore rules may have met the same failure, and said so.
    if (!run.warnings.some((warning) => warning.includes("git")))
      run.warn(`${outcome}, because ${error.message}.`);
    return undefined;
  }
}

/** Uses one process where it can, since each takes as long to start as a small pack takes to make. */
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
