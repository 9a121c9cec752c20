import { type BigIntStats, readdirSync, statSync } from "node:fs";
import { dirname, join, parse, relative } from "node:path";
import { unlessSystemError } from "../core/errors.js";
import { sha256 } from "../core/sha256.js";
import { readPart } from "../workspace/file-bytes.js";
import { findTop, gitFoldersOf } from "../workspace/git/git-folder.js";

/** Identifies a workspace's folder without writing a marker into it or running git. */
export interface Fingerprint {
  path: string;
  /** The folder's inode, and its creation time if the system records one. A rename changes neither. */
  inode: string;
  /**
   * A hash of the first line of git's reflog, or empty. A copy of the folder shares
   * it, but another clone does not.
   */
  clone: string;
  /** A hash of the `owner/name` that the repository was cloned from. It may be empty. */
  origin: string;
}

const REFLOG_BYTES = 1024;
const CONFIG_BYTES = 16 * 1024;
const ORIGIN_URL = /^\[remote "origin"\][^[]*?^\s*url\s*=\s*(.*?)(?:\.git)?\/*\s*$/m;

/** Returns undefined if the folder is missing or unreachable. */
export function fingerprintOf(path: string): Fingerprint | undefined {
  const inode = inodeOf(path);
  if (inode === undefined) return undefined;
  const top = findTop(path);
  if (top === undefined) return { path, inode, clone: "", origin: "" };
  const { own, common } = gitFoldersOf(top);
  const [firstEntry] = startOf(join(own, "logs", "HEAD"), REFLOG_BYTES).split("\n");
  // Only `owner/name` is used, because the rest of the URL varies with the protocol and may hold a token.
  const name = ORIGIN_URL.exec(startOf(join(common, "config"), CONFIG_BYTES))?.[1]
    ?.split(/[/:\\]+/)
    .slice(-2)
    .join("/");
  const hashOf = (text: string | undefined): string =>
    text ? sha256(`${text}\0${relative(top, path)}`).slice(0, 24) : "";
  return { path, inode, clone: hashOf(firstEntry), origin: hashOf(name?.toLowerCase()) };
}

/** Whether two fingerprints certainly belong to the same folder, which may have been renamed. */
export function isSameFolder(earlier: Fingerprint, now: Fingerprint): boolean {
  const differs = (field: "clone" | "origin"): boolean =>
    earlier[field] !== "" && now[field] !== "" && earlier[field] !== now[field];
  if (earlier.inode !== now.inode || (differs("clone") && differs("origin"))) return false;
  // A deleted folder's inode is soon reused, and only the creation time reveals that.
  return now.inode.includes("@") || earlier.path === now.path || isSameClone(earlier, now);
}

/** Whether a new folder replaces a missing folder, as after a restore or a move to another disk. */
export function replaces(earlier: Fingerprint, now: Fingerprint): boolean {
  const hasOrigins = earlier.origin !== "" && now.origin !== "";
  const isAlike =
    isSameClone(earlier, now) ||
    (earlier.path === now.path && (hasOrigins ? earlier.origin === now.origin : earlier.clone === now.clone));
  return isAlike && !isStillAtItsPath(earlier, now) && !isRenamedInPlace(earlier, now);
}

export function isStillAtItsPath(earlier: Fingerprint, now: Fingerprint): boolean {
  const there = earlier.path === now.path ? undefined : fingerprintOf(earlier.path);
  if (there === undefined) return false;
  // A copy left at the old path does not take precedence over the original folder at its new path.
  return isSameFolder(earlier, there) || (isSameClone(earlier, there) && !isSameFolder(earlier, now));
}

function isRenamedInPlace(earlier: Fingerprint, now: Fingerprint): boolean {
  const parent = dirname(earlier.path);
  const entries = unlessSystemError(() => readdirSync(parent, { withFileTypes: true })) ?? [];
  return entries.some((entry) => {
    const path = join(parent, entry.name);
    return entry.isDirectory() && path !== now.path && inodeOf(path) === earlier.inode;
  });
}

function isSameClone(a: Fingerprint, b: Fingerprint): boolean {
  return a.clone !== "" && a.clone === b.clone;
}

/** The device is left out, since its number can change with each mount. */
function inodeOf(path: string): string | undefined {
  return unlessSystemError(() => {
    const stat = statSync(path, { bigint: true });
    // If the system cannot report creation times, Node returns the change time instead, for every file.
    const isKnown =
      stat.birthtimeNs > 0n && !(looksNew(stat) && looksNew(statSync(parse(path).root, { bigint: true })));
    return isKnown ? `${stat.ino}@${stat.birthtimeNs}` : `${stat.ino}`;
  });
}

function looksNew({ birthtimeNs, ctimeNs }: BigIntStats): boolean {
  return birthtimeNs === ctimeNs;
}

function startOf(file: string, bytes: number): string {
  return unlessSystemError(() => readPart(file, 0, bytes).toString()) ?? "";
}
