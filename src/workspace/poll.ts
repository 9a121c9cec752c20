import { lstatSync, readdirSync, type Stats } from "node:fs";
import { join, sep } from "node:path";
import { codeOf } from "../core/errors.js";
import { findPath } from "../core/lists.js";
import { joinPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { orErrorCode } from "./file-bytes.js";
import { describeEntries, type ListedFolder, namesDiffering } from "./folder-listing.js";
import { resolveLink } from "./list-files.js";
import { sharedFileSystem } from "./network-folder.js";
import { isSameStamp, stampOf, UNTRUSTED } from "./stamps.js";
import type { TreeRecord, WorkingTree } from "./working-tree.js";

export interface PollResult {
  /** The entries that may have changed, as a watcher would have reported them. */
  paths: string[];
  /** The number of folders that had to be read and now have a trusted stamp. */
  restamped: number;
}

const FILES_PER_SLICE = 1000;
const IF_PRESENT = { throwIfNoEntry: false };

/**
 * Compares a tree with the disk, with one `lstat` per file and folder. It reads only the folders whose stamps
 * differ, and applies no ignore rules. `onFolder` is called before each folder is examined.
 */
export async function pollTree(
  { root, entries }: WorkingTree,
  run: Run,
  onFolder: (folder: string) => void,
): Promise<PollResult> {
  const { records, folders, links, failed } = entries;
  const result: PollResult = { paths: failed.map(({ path }) => path), restamped: 0 };
  const prefix = root.endsWith(sep) ? root : root + sep;
  // FAT on Windows and some network file systems do not update a folder's times when its entries change.
  const trustsFolders =
    process.platform !== "win32" && orErrorCode(() => sharedFileSystem(root) ?? "") === "";
  const startedAt = Date.now();
  for (let at = 0; at < folders.length; at++) {
    if (at % 100 === 0) await run.pause();
    const folder = folders[at] as ListedFolder;
    onFolder(folder.path);
    const stat = statOf(prefix + folder.path);
    if (trustsFolders && stat && isSameStamp(folder.stamp, stat)) continue;
    const now = stat?.isDirectory() ? entriesOf(prefix + folder.path) : undefined;
    const names = now === undefined ? [""] : namesDiffering(folder.entries, now);
    for (const name of names) result.paths.push(joinPath(folder.path, name));
    if (!stat || names.length > 0 || !trustsFolders) continue;
    folder.stamp = stampOf(stat, startedAt);
    if (folder.stamp.ino !== UNTRUSTED) result.restamped++;
  }
  for (const { path, destination } of links)
    if (resolveLink(join(root, path)) !== destination) result.paths.push(path);
  for (let start = 0; start < records.length; start += FILES_PER_SLICE) {
    await run.pause();
    addChangedFiles(prefix, records.slice(start, start + FILES_PER_SLICE), result.paths);
  }
  return result;
}

/** Finds the changed files that have several hard links, since a watcher may miss those changes. */
export function pollHardLinks({ root, records, entries }: WorkingTree): string[] {
  const changed: string[] = [];
  const linked = entries.hardLinked.flatMap(({ path }) => findPath(records, path) ?? []);
  addChangedFiles(join(root, sep), linked, changed);
  return changed;
}

function addChangedFiles(prefix: string, records: readonly TreeRecord[], changed: string[]): void {
  for (let at = 0; at < records.length; at++) {
    const record = records[at] as TreeRecord;
    const stat = statOf(prefix + (record.target ?? record.path));
    if (!stat || stat.size !== record.size || !isSameStamp(record, stat)) changed.push(record.path);
  }
}

function statOf(location: string): Stats | undefined {
  try {
    return lstatSync(location, IF_PRESENT);
  } catch (error) {
    return leaveToScan(error);
  }
}

function entriesOf(location: string): string | undefined {
  try {
    return describeEntries(readdirSync(location, { withFileTypes: true }));
  } catch (error) {
    return leaveToScan(error);
  }
}

/** The entry counts as changed, so the scan meets the same failure and reports it. */
function leaveToScan(error: unknown): undefined {
  if (codeOf(error) === undefined) throw error;
  return undefined;
}
