import type { Steps } from "../../../core/steps.js";
import type { Comparison } from "../../../diff/diff.js";
import type { Rules } from "../../ignore/rules.js";
import { indexStamp } from "../git-folder.js";
import { findTop } from "../repository.js";
import { forEachMatch, git } from "../run-git.js";

/** One version of a file. */
export interface Side {
  mode: string;
  objectId: string;
  /** Set when its bytes are in the working tree, and not among git's objects. */
  size?: number;
  /** For a file of the working tree, its time when it was hashed. */
  ctimeMs?: number;
}

export interface PathChange {
  path: string;
  oldPath?: string;
  before?: Side;
  after?: Side;
  /** Why the two versions cannot be compared. */
  problem?: string;
}

const RAW = /:(\d+) (\d+) (\w+) (\w+) (\w)\d*\0([^\0]*)\0/gy;
const FLAGS = ["--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules=none"];

/** The id of a tree with nothing in it, which git knows without storing it. */
export function* emptyTree(root: string): Steps<string> {
  return (yield* git(root, ["hash-object", "-t", "tree", "--no-filters", "--stdin"], { input: "" })).trim();
}

/** By path, what differs between a tree and a commit or git's index. It reads no file's content. */
export function* storedChanges(
  { root, git: memory }: Rules,
  from: string,
  { to, head = "" }: Comparison,
): Steps<Map<string, PathChange>> {
  const args =
    to === "commit"
      ? ["diff-tree", "-r", ...FLAGS, from, head]
      : ["diff-index", "--cached", "--ita-invisible-in-index", ...FLAGS, from];
  const stamp = `${from} ${to === "commit" ? head : indexStamp(findTop(root) ?? root)}`;
  const { listing } = yield* memory.storedSteps("changed-paths", stamp, listChanges(root, args));
  const changes = new Map<string, PathChange>();
  const sideOf = (mode = "", objectId = ""): Side | undefined =>
    Number(mode) > 0 ? { mode, objectId } : undefined;
  yield* forEachMatch(listing, RAW, ([, oldMode, mode, oldId, id, status, path = ""]) => {
    const [before, after] = [sideOf(oldMode, oldId), sideOf(mode, id)];
    changes.set(
      path,
      status === "U" ? { path, before, after: before, problem: "has conflicts" } : { path, before, after },
    );
  });
  return changes;
}

function* listChanges(root: string, args: readonly string[]): Steps<{ listing: string }> {
  return { listing: yield* git(root, [...args, "--"]) };
}
