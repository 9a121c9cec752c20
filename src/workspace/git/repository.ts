import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { getOrCreate } from "../../core/collections.js";
import { RepobriefError } from "../../core/errors.js";
import { baseName, folderOf, toWorkspacePath } from "../../core/paths.js";
import { forEachMatch, gitFailure, runGit, tryGit } from "./run-git.js";

/** What git knows that the ignore rules need. Paths are relative to the repository's top. */
export interface Repository {
  /** The global excludes file and `info/exclude`, weakest first. */
  excludeFiles: string[];
  ignoreCase: boolean;
  /** Tracked files, and the folders that hold them. */
  tracked: Set<string>;
  submodules: Set<string>;
  /** By folder, the names that lead to files which git does not check out. */
  sparse: Map<string, Set<string>>;
}

const ENTRY = /(.) (\d+) [^\t]*\t([^\0]*)\0/gy;
const SUBMODULE_MODE = "160000";
const SKIPPED_TAG = "S";

/** The nearest folder, from `folder` upwards, that has a `.git`. */
export function findTop(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : findTop(dirname(folder));
}

/** Asks git about the repository at `top`, listing only what is tracked below `folder`. */
export async function readRepository(top: string, folder: string): Promise<Repository> {
  const [places, excludesFile, ignoreCase, listing] = await Promise.all([
    runGit(top, ["rev-parse", "--git-path", "info/exclude", "--show-toplevel"]),
    readConfig(top, "path", "core.excludesFile"),
    readConfig(top, "bool", "core.ignoreCase"),
    runGit(folder, ["ls-files", "--stage", "-t", "--full-name", "-z"]),
  ]);
  const [infoExclude = "", reportedTop = ""] = places.split("\n");
  if (!existsSync(reportedTop) || toWorkspacePath(top, realpathSync.native(reportedTop)) !== "") {
    throw gitFailure("rev-parse", "its .git does not describe this folder");
  }

  const tracked = new Set<string>();
  const submodules = new Set<string>();
  const sparse = new Map<string, Set<string>>();
  await forEachMatch(listing, ENTRY, ([, tag, mode, path = ""]) => {
    if (mode === SUBMODULE_MODE) submodules.add(path);
    for (let part = tag === SKIPPED_TAG ? path : ""; part !== ""; part = folderOf(part)) {
      getOrCreate(sparse, folderOf(part), () => new Set()).add(baseName(part));
    }
    for (let part = path; part !== "" && !tracked.has(part); part = folderOf(part)) tracked.add(part);
  });
  const defaultExcludes = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "ignore");
  const excludeFiles = [excludesFile ?? defaultExcludes, infoExclude].map((file) => resolve(top, file));
  return { excludeFiles, ignoreCase: ignoreCase === "true", tracked, submodules, sparse };
}

/** The paths that only one of the two tracks. Undefined if they differ in more than that. */
export function retrackedBetween(before: Repository, after: Repository): string[] | undefined {
  const rest = ({ excludeFiles, ignoreCase, submodules, sparse }: Repository): unknown[] => [
    excludeFiles,
    ignoreCase,
    submodules,
    sparse,
  ];
  if (!isDeepStrictEqual(rest(before), rest(after))) return undefined;
  const lacking = ({ tracked }: Repository, other: Repository): string[] =>
    [...tracked].filter((path) => !other.tracked.has(path));
  return [...lacking(before, after), ...lacking(after, before)];
}

async function readConfig(top: string, type: string, key: string): Promise<string | undefined> {
  const { exitCode, stdout, stderr } = await tryGit(top, ["config", `--type=${type}`, "-z", "--get", key]);
  if (exitCode === 1) return undefined;
  if (exitCode !== 0) throw gitFailure("config", stderr);
  return stdout.slice(0, -1);
}

/** The commit that a revision names, or undefined when it names none. */
export async function findCommit(folder: string, revision: string): Promise<string | undefined> {
  // Two steps, since a suffix would become part of a revision such as `:/fix typo`.
  const object = await verify(folder, revision);
  return object && verify(folder, `${object}^{commit}`);
}

async function verify(folder: string, revision: string): Promise<string | undefined> {
  if (/^[-^]|\0/.test(revision)) return undefined;
  const { exitCode, stdout, stderr } = await tryGit(folder, ["rev-parse", "--verify", "--quiet", revision]);
  if (exitCode === 0) return stdout.trim();
  if (exitCode === 1 || stderr === "") return undefined;
  throw gitFailure("rev-parse", stderr);
}

export async function resolveCommit(root: string, revision: string): Promise<string> {
  if (findTop(root) === undefined) {
    const message = `${root} is not in a git working tree, so it has no revision ${JSON.stringify(revision)}.`;
    throw new RepobriefError("unknown_revision", message, "Use a folder that git tracks.");
  }
  const commit = await findCommit(root, revision);
  if (commit !== undefined) return commit;
  const hint =
    "Name one commit, branch or tag that `git log` shows. A remote one, or one beyond a shallow clone, needs `git fetch` first.";
  throw new RepobriefError("unknown_revision", `No commit is named ${JSON.stringify(revision)}.`, hint);
}
