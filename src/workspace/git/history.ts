import { existsSync, readFileSync } from "node:fs";
import { sha256 } from "../../core/sha256.js";
import type { GitMemory } from "./git-memory.js";
import { runGit } from "./run-git.js";

export interface Commit {
  id: string;
  parent?: string;
  /** The commit time, in milliseconds since the epoch. */
  time: number;
  /** The paths below the folder that differ from the first parent. */
  paths: string[];
}

export interface HistoryRequest {
  folder: string;
  commit: string;
  /** The file in which git lists the boundary commits of a shallow clone. */
  shallowFile: string;
}

interface StoredHistory {
  depth: string;
  commits: Commit[];
}

const MAX_COMMITS = 500;
/** A larger commit is an import or a mass edit, and says nothing about any one file. */
const MAX_PATHS = 1000;
/** The arguments for `git log` that stop a repository's settings from changing its output. */
export const PLAIN_LOG = [
  // A first commit, and the oldest of a shallow clone, only seem to have written every file.
  ["-c", "log.showRoot=false", "-c", "log.diffMerges=separate", "log"],
  ["--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-notes", "--no-color"],
  ["--relative", "-z", "--encoding=UTF-8"],
].flat();
const LOG = [
  PLAIN_LOG,
  ["--first-parent", "-m", "--no-renames", "--name-only", `--max-count=${MAX_COMMITS}`],
  // A leading slash marks each commit, since no path starts with a slash.
  ["--format=/%ct %H %P"],
].flat();

/**
 * Returns a key that changes when a shallow clone is deepened, since that changes what
 * its oldest commits seem to do.
 */
export function depthKey({ shallowFile }: HistoryRequest): string {
  return existsSync(shallowFile) ? sha256(readFileSync(shallowFile)) : "full";
}

/**
 * Loads a commit and its recent ancestors, newest first. Only first parents are followed. They form a chain,
 * so a stored history plus the newer commits is exactly what git would list from scratch.
 */
export async function loadHistory(
  request: HistoryRequest,
  git: GitMemory,
  key = "recency",
): Promise<Commit[]> {
  const { folder, commit } = request;
  const depth = depthKey(request);
  const { commits } = await git.recallStored(key, `${commit} ${depth}`, async (): Promise<StoredHistory> => {
    const earlier = git.last<StoredHistory>(key);
    const last = earlier?.depth === depth ? earlier.commits[0]?.id : undefined;
    // The earlier commit may have been pruned since.
    const added = last ? await readLog(folder, ["--ignore-missing", commit, `^${last}`]) : [];
    const isExtension = earlier && last && added.at(-1)?.parent === last;
    const all = isExtension ? [...added, ...earlier.commits] : await readLog(folder, [commit]);
    return { depth, commits: all.slice(0, MAX_COMMITS) };
  });
  return commits;
}

async function readLog(folder: string, revisions: readonly string[]): Promise<Commit[]> {
  const stdout = await runGit(folder, [...LOG, ...revisions, "--"]);
  const commits: Commit[] = [];
  for (const field of stdout.split("\0")) {
    const paths = commits.at(-1)?.paths;
    if (field.startsWith("/")) {
      const [time, id = "", parent] = field.slice(1).split(" ");
      commits.push({ id, ...(parent && { parent }), time: Number(time) * 1000, paths: [] });
    } else if (field !== "") paths?.push(paths.length === 0 ? field.replace(/^\n/, "") : field);
  }
  return commits.map((commit) => (commit.paths.length > MAX_PATHS ? { ...commit, paths: [] } : commit));
}
