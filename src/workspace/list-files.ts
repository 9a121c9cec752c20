import { type Dirent, lstatSync, readdirSync, realpathSync, type Stats } from "node:fs";
import { join, sep } from "node:path";
import type { Skip } from "../core/corpus.js";
import { codeOf, isMissingFile, messageOf } from "../core/errors.js";
import { byPath, joinPath, toWorkspacePath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import type { Rules } from "./ignore/rules.js";
import { isSubmodule, mayHoldIncluded, sparseNames } from "./ignore/scope.js";

export interface ListedFile {
  path: string;
  /** Where its bytes are, once links are resolved. */
  location: string;
  size: number;
  /** Changes whenever the file does, short of two writes in one tick of the file system's clock. */
  stamp: string;
  mtimeMs: number;
  ctimeMs: number;
}

export interface Listing {
  files: ListedFile[];
  skipped: Skip[];
}

/** Walks the working tree. It follows no link to a folder, so it cannot loop or leave the root. */
export async function listFiles(rules: Rules, run: Run): Promise<Listing> {
  const listing: Listing = { files: [], skipped: [] };
  const folders = [{ path: "", submodule: false }];
  for (const { path, submodule } of folders) {
    await run.pause();
    const location = join(rules.root, path);
    let entries: Dirent[];
    try {
      entries = readdirSync(location, { withFileTypes: true });
    } catch (error) {
      reportUnreadable(listing.skipped, path || ".", error);
      continue;
    }
    if (submodule && entries.length === 0)
      listing.skipped.push({ path, reason: "submodule not checked out" });

    const names = new Set(entries.map((entry) => entry.name));
    const scope = await rules.scopeOf(path, names);
    for (const name of sparseNames(scope) ?? []) {
      if (names.has(name)) continue;
      const child = joinPath(path, name);
      const isIgnored = [true, false].some(
        (isFolder) => rules.judgeIn(scope, child, { isFolder }).excludedBy,
      );
      if (!isIgnored) listing.skipped.push({ path: child, reason: "outside the sparse checkout" });
    }
    for (const entry of entries) {
      const child = joinPath(path, entry.name);
      const isFolder = entry.isDirectory();
      const { excludedBy } = rules.judgeIn(scope, child, { isFolder });
      if (isFolder && (!excludedBy || mayHoldIncluded(scope, entry.name))) {
        folders.push({ path: child, submodule: !excludedBy && isSubmodule(scope, entry.name) });
      } else if (!excludedBy && entry.isSymbolicLink()) await addLink(listing, child, rules);
      else if (!excludedBy) addFile(listing, child, location + sep + entry.name);
    }
  }
  listing.files.sort(byPath);
  return listing;
}

function addFile({ files, skipped }: Listing, path: string, location: string): void {
  let stat: Stats;
  try {
    stat = lstatSync(location);
  } catch (error) {
    reportUnreadable(skipped, path, error);
    return;
  }
  const { size, mtimeMs, ctimeMs, ino } = stat;
  if (stat.isDirectory()) skipped.push({ path, reason: "symlink to a folder" });
  else if (!stat.isFile()) skipped.push({ path, reason: "not a regular file" });
  else files.push({ path, location, size, mtimeMs, ctimeMs, stamp: `${size} ${mtimeMs} ${ctimeMs} ${ino}` });
}

async function addLink(listing: Listing, path: string, rules: Rules): Promise<void> {
  let location: string;
  try {
    location = realpathSync.native(join(rules.root, path));
  } catch (error) {
    const isBroken = isMissingFile(error) || codeOf(error) === "ELOOP";
    if (isBroken) listing.skipped.push({ path, reason: "broken symlink" });
    else reportUnreadable(listing.skipped, path, error);
    return;
  }
  const target = toWorkspacePath(rules.root, location);
  if (target === undefined) listing.skipped.push({ path, reason: "symlink that leaves the workspace" });
  else if (target !== "" && (await rules.judge(target, { isFolder: false })).excludedBy) {
    listing.skipped.push({ path, reason: "symlink to an ignored path" });
  } else addFile(listing, path, location);
}

/** An entry that has just been deleted needs no report: it is not there. */
export function reportUnreadable(skipped: Skip[], path: string, error: unknown): void {
  if (!isMissingFile(error))
    skipped.push({ path, reason: `unreadable (${codeOf(error) ?? messageOf(error)})` });
  else if (path.includes("\ufffd")) skipped.push({ path, reason: "name is not valid UTF-8" });
}
