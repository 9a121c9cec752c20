import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { getOrCreate } from "../../core/collections.js";
import { baseName, folderOf, toWorkspacePath } from "../../core/paths.js";
import { type Steps, together } from "../../core/steps.js";
import { foldPath } from "../../text/spelling.js";
import { SUBMODULE } from "./modes.js";
import { forEachMatch, type GitResult, gitFailure, gitStep, outputOf } from "./run-git.js";

/** What git knows that the ignore rules need. Paths are relative to the repository's top. */
export interface Repository {
  /** The global excludes file and `info/exclude`, weakest first. */
  excludeFiles: string[];
  ignoreCase: boolean;
  /** Tracked files, and the folders that hold them, by their folded paths. */
  tracked: Map<string, string>;
  submodules: Set<string>;
  /** By folder, the names that lead to files which git does not check out. */
  sparse: Map<string, Set<string>>;
}

const ENTRY = /(.) (\d+) [^\t]*\t([^\0]*)\0/gy;
const SKIPPED_TAG = "S";

/** The nearest folder, from `folder` upwards, that has a `.git`. */
export function findTop(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : findTop(dirname(folder));
}

/** Asks git about the repository at `top`, listing only what is tracked below `folder`. */
export function* readRepository(top: string, folder: string): Steps<Repository> {
  const config = (type: string, key: string): string[] => ["config", `--type=${type}`, "-z", "--get", key];
  const results = yield* together([
    gitStep(top, ["rev-parse", "--git-path", "info/exclude", "--show-toplevel"]),
    gitStep(top, config("path", "core.excludesFile")),
    gitStep(top, config("bool", "core.ignoreCase")),
    gitStep(folder, ["ls-files", "--stage", "-t", "--full-name", "-z"]),
  ]);
  const [found, excludes, cases, listed] = results as [GitResult, GitResult, GitResult, GitResult];
  const [places, listing] = [outputOf(["rev-parse"], found), outputOf(["ls-files"], listed)];
  const [excludesFile, ignoreCase] = [settingIn(excludes), settingIn(cases) === "true"];
  const [infoExclude = "", reportedTop = ""] = places.split("\n");
  if (!existsSync(reportedTop) || toWorkspacePath(top, realpathSync.native(reportedTop)) !== "") {
    throw gitFailure("rev-parse", "its .git does not describe this folder");
  }

  const tracked = new Map<string, string>();
  const submodules = new Set<string>();
  const sparse = new Map<string, Set<string>>();
  yield* forEachMatch(listing, ENTRY, ([, tag, mode, path = ""]) => {
    if (mode === SUBMODULE) submodules.add(path);
    for (let part = tag === SKIPPED_TAG ? path : ""; part !== ""; part = folderOf(part)) {
      getOrCreate(sparse, folderOf(part), () => new Set()).add(baseName(part));
    }
    for (let part = path; part !== ""; part = folderOf(part)) {
      const key = foldPath(part, ignoreCase);
      if (tracked.has(key)) break;
      tracked.set(key, part);
    }
  });
  // Git for Windows goes by HOME where that is set, and Node does not.
  const settings = process.env.XDG_CONFIG_HOME || join(process.env.HOME || homedir(), ".config");
  const defaultExcludes = join(settings, "git", "ignore");
  const excludeFiles = [excludesFile ?? defaultExcludes, infoExclude].map((file) => resolve(top, file));
  return { excludeFiles, ignoreCase, tracked, submodules, sparse };
}

export function tracks({ tracked, ignoreCase }: Repository, path: string): boolean {
  return tracked.has(foldPath(path, ignoreCase));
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
    [...tracked.values()].filter((path) => !tracks(other, path));
  return [...lacking(before, after), ...lacking(after, before)];
}

function settingIn(result: GitResult): string | undefined {
  return result.exitCode === 1 ? undefined : outputOf(["config"], result).slice(0, -1);
}
