import { isDeepStrictEqual } from "node:util";
import { getOrCreate } from "../../core/collections.js";
import { baseName, folderOf, isWithin, joinPath, toWorkspacePath } from "../../core/paths.js";
import type { Steps } from "../../core/steps.js";
import { indexStamp } from "./git-folder.js";
import { GitIndex } from "./git-index.js";
import type { GitMemory } from "./git-memory.js";
import { loadSettings, type RuleSettings, settingsStamp } from "./settings.js";

/** The facts from git that the ignore rules need. Paths are relative to the repository's top. */
export interface Repository extends RuleSettings {
  /** The index holds only the entries below `folder`. */
  index: GitIndex;
  folder: string;
  submodules: Set<string>;
  /** By folder, the names that lead to files which git does not check out. */
  sparse: Map<string, Set<string>>;
  version: RepositoryVersion;
}

/** Shows whether a `Repository` is still current, without running git. */
export interface RepositoryVersion {
  /** The result of `repositoryStamp` for `includedFiles`. */
  stamp: string;
  includedFiles: string[];
  /**
   * The digest is equal for two states that give the same rules. It is absent if git
   * could not read the repository.
   */
  digest?: string;
}

export function repositoryStamp(top: string, includedFiles: readonly string[]): string {
  return `${settingsStamp(top, includedFiles)} ${indexStamp(top)}`;
}

/** Describes the repository at `top`, with only what is tracked below `location`. */
export function* loadRepository(top: string, location: string, memory: GitMemory): Steps<Repository> {
  const { excludeFiles, attributeFiles, ignoreCase, includedFiles, stamp } = yield* loadSettings(top, memory);
  const index = yield* GitIndex.load(top, location, memory);
  const { columns } = index;
  const folder = toWorkspacePath(top, location) ?? "";
  const submodules = new Set(columns.submodules.map((path) => joinPath(folder, path)));
  const sparse = new Map<string, Set<string>>();
  for (const [at, path] of columns.sparse.entries()) {
    if (at % 1000 === 999) yield;
    for (let part = joinPath(folder, path); part !== ""; part = folderOf(part))
      getOrCreate(sparse, folderOf(part), () => new Set()).add(baseName(part));
  }
  const digest = JSON.stringify([excludeFiles, attributeFiles, ignoreCase, columns.digest]);
  const version = { stamp: `${stamp} ${columns.stamp}`, includedFiles, digest };
  return { excludeFiles, attributeFiles, ignoreCase, index, folder, submodules, sparse, version };
}

/** Whether the path is a tracked file, or a folder that holds one. */
export function tracks({ index, folder, ignoreCase }: Repository, path: string): boolean {
  if (isWithin(folder, path)) return index.paths.length > 0;
  return (
    isWithin(path, folder) && index.tracks(folder === "" ? path : path.slice(folder.length + 1), ignoreCase)
  );
}

/**
 * Lists the files and folders that only one of two states tracks. Returns undefined if the
 * states differ in other ways.
 */
export function retrackedBetween(before: Repository, after: Repository): string[] | undefined {
  const rest = ({ excludeFiles, attributeFiles, ignoreCase, submodules, sparse }: Repository): unknown[] => [
    excludeFiles,
    attributeFiles,
    ignoreCase,
    submodules,
    sparse,
  ];
  if (!isDeepStrictEqual(rest(before), rest(after))) return undefined;
  const retracked = new Set<string>();
  const add = (path: string, other: Repository): void => {
    for (let part = joinPath(other.folder, path); part !== "" && !tracks(other, part); part = folderOf(part))
      retracked.add(part);
  };
  const [old, now] = [before.index.paths, after.index.paths];
  for (let [from, to] = [0, 0]; from < old.length || to < now.length; ) {
    const [had, has] = [old[from], now[to]];
    if (had === has) [from, to] = [from + 1, to + 1];
    else if (has === undefined || (had !== undefined && had < has)) add(old[from++] as string, after);
    else add(now[to++] as string, before);
  }
  return [...retracked];
}
