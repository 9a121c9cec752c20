import { sha256 } from "../../../core/sha256.js";
import type { Steps } from "../../../core/steps.js";
import type { Comparison } from "../../../diff/diff.js";
import { findTop, indexStamp } from "../git-folder.js";
import type { GitMemory } from "../git-memory.js";
import { forEachMatch, git } from "../run-git.js";

/** One version of a file. */
export interface Side {
  mode: string;
  objectId: string;
  /** Set when its bytes are in the working tree, and not among git's objects. */
  size?: number;
  /** For a file of the working tree, its change time when it was hashed. */
  ctimeMs?: number;
  /** The path of the submodule that holds the object. */
  repository?: string;
}

export interface PathChange {
  path: string;
  oldPath?: string;
  before?: Side;
  after?: Side;
  /** Why the two versions cannot be compared. */
  problem?: string;
  /** Set once a version has been read that was not UTF-8. */
  encoding?: string;
  /** Set if the file seems to differ from git's copy only because git converts it, as with a filter. */
  isConverted?: boolean;
}

/** One entry of what git prints with `RAW_FLAGS`. */
export const RAW = /:(\d+) (\d+) (\w+) (\w+) (\w)\d*\0([^\0]*)\0/gy;
export const RAW_FLAGS = ["--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];

/** Returns the id of the empty tree, which git knows without storing it. */
export function* emptyTree(root: string): Steps<string> {
  return (yield* git(root, ["hash-object", "-t", "tree", "--no-filters", "--stdin"], { input: "" })).trim();
}

/**
 * Lists by path the differences between a tree and a commit or git's index, without reading file contents.
 */
export function* storedChanges(
  folder: string,
  memory: GitMemory,
  { from, to, head = "" }: Pick<Comparison, "to" | "head"> & { from: string },
): Steps<Map<string, PathChange>> {
  const args =
    to === "commit"
      ? ["diff-tree", "-r", ...RAW_FLAGS, "--relative", from, head]
      : ["diff-index", "--cached", "--ita-invisible-in-index", ...RAW_FLAGS, "--relative", from];
  const stamp = `${from} ${to === "commit" ? head : indexStamp(findTop(folder) ?? folder)}`;
  const key = `changed-paths-${sha256(folder).slice(0, 12)}`;
  const { listing } = yield* memory.storedSteps(key, stamp, listChanges(folder, args));
  const changes = new Map<string, PathChange>();
  yield* forEachMatch(listing, RAW, (match) => {
    const change = changeOf(match);
    changes.set(change.path, change);
  });
  return changes;
}

/** Reads a match of `RAW`. */
export function changeOf([, oldMode, mode, oldId, id, status, path = ""]: RegExpExecArray): PathChange {
  const sideOf = (mode = "", objectId = ""): Side | undefined =>
    Number(mode) > 0 ? { mode, objectId } : undefined;
  const [before, after] = [sideOf(oldMode, oldId), sideOf(mode, id)];
  return status === "U" ? { path, before, after: before, problem: "has conflicts" } : { path, before, after };
}

function* listChanges(root: string, args: readonly string[]): Steps<{ listing: string }> {
  return { listing: yield* git(root, [...args, "--"]) };
}
