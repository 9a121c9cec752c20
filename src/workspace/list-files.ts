import { type Dirent, lstatSync, readdirSync, realpathSync, type Stats } from "node:fs";
import { join, sep } from "node:path";
import { groupBy } from "../core/collections.js";
import { codeOf, isMissingFile, messageOf, RepobriefError } from "../core/errors.js";
import type { Skip } from "../core/files.js";
import type { Listed } from "../core/lists.js";
import { baseName, byPath, compareText, folderOf, joinPath, toWorkspacePath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { plural } from "../text/wording.js";
import type { Rules } from "./ignore/rules.js";
import { isSubmodule, mayHoldIncluded, sparseNames } from "./ignore/scope.js";

interface ListedFile {
  path: string;
  /** For a link, the path of the file that it leads to. */
  target: string | undefined;
  size: number;
  /** Changes whenever the file does, short of two writes in one tick of the file system's clock. */
  stamp: string;
  mtimeMs: number;
  ctimeMs: number;
}

/** Each list is sorted by path. */
export interface Listing {
  files: ListedFile[];
  skipped: Skip[];
  links: Listed[];
}

export interface ListOptions {
  /** Only these entries, with all below them. Their folders must be ones that a whole listing enters. */
  paths?: readonly string[];
  /** Called before a folder is first read. */
  onFolder?(folder: string): void;
}

interface Walk extends ListOptions {
  rules: Rules;
  run: Run;
  listing: Listing;
}

/** Walks the working tree. It follows no link to a folder, so it cannot loop or leave the root. */
export async function listFiles(rules: Rules, run: Run, options: ListOptions = {}): Promise<Listing> {
  const { paths = [""], onFolder } = options;
  const listing: Listing = { files: [], skipped: [], links: [] };
  const walk = { rules, run, listing, onFolder };
  if (paths.includes("")) await listFolder(walk, "", {});
  else {
    for (const path of paths) rules.forget(path);
    for (const [folder, inside] of groupBy(paths, folderOf))
      await listFolder(walk, folder, { only: new Set(inside.map(baseName)) });
  }
  for (const list of [listing.files, listing.skipped, listing.links]) list.sort(byPath);
  return listing;
}

async function listFolder(
  walk: Walk,
  path: string,
  { only, isModule }: { only?: ReadonlySet<string>; isModule?: boolean },
): Promise<void> {
  const { rules, run, listing } = walk;
  await run.pause();
  if (!only) walk.onFolder?.(path);
  const location = join(rules.root, path);
  let entries: Dirent[];
  try {
    entries = readdirSync(location, { withFileTypes: true });
  } catch (error) {
    return reportUnreadable(listing.skipped, path || ".", error);
  }
  if (isModule && entries.length === 0) listing.skipped.push({ path, reason: "submodule not checked out" });

  const names = new Set(entries.map((entry) => entry.name));
  const scope = await rules.scopeOf(path, names);
  for (const name of sparseNames(scope) ?? []) {
    if (names.has(name) || only?.has(name) === false) continue;
    const child = joinPath(path, name);
    const isIgnored = [true, false].some((isFolder) => rules.judgeIn(scope, child, { isFolder }).excludedBy);
    if (!isIgnored) listing.skipped.push({ path: child, reason: "outside the sparse checkout" });
  }
  // In the order of the paths, so that sorting them all takes one pass.
  const keyOf = (entry: Dirent): string => (entry.isDirectory() ? `${entry.name}/` : entry.name);
  const chosen = entries
    .filter(({ name }) => only?.has(name) ?? true)
    .sort((a, b) => compareText(keyOf(a), keyOf(b)));
  for (const [index, entry] of chosen.entries()) {
    if (index % 256 === 255) await run.pause();
    const child = joinPath(path, entry.name);
    const kind = entry.isSymbolicLink() ? confirmedLink(entry, location) : entry;
    const isFolder = kind.isDirectory();
    const { excludedBy } = rules.judgeIn(scope, child, { isFolder });
    if (isFolder && (!excludedBy || mayHoldIncluded(scope, entry.name)))
      await listFolder(walk, child, { isModule: !excludedBy && isSubmodule(scope, entry.name) });
    else if (!excludedBy && kind.isSymbolicLink()) await addLink(listing, child, rules);
    else if (!excludedBy) addFile(listing, child, location + sep + entry.name);
    if (listing.files.length > rules.options.maxFiles) throw tooManyFiles(rules);
  }
}

/** Usually a home folder or a disk was named by mistake, and going on would end with no memory left. */
function tooManyFiles({ root, options }: Rules): RepobriefError {
  return new RepobriefError(
    "workspace_too_large",
    `${root} has more than ${plural(options.maxFiles, "file")}.`,
    "Choose a folder inside it with -C DIR, leave some out with .aiignore, or raise the setting parsing.maxWorkspaceFiles.",
  );
}

/** A listing on Windows takes every reparse point for a link, and OneDrive makes one of each file and folder. */
function confirmedLink(entry: Dirent, folder: string): Dirent | Stats {
  if (process.platform !== "win32") return entry;
  try {
    return lstatSync(join(folder, entry.name));
  } catch (error) {
    // Following it meets the same failure, and reports that.
    if (codeOf(error) === undefined) throw error;
    return entry;
  }
}

function addFile({ files, skipped }: Listing, path: string, location: string, target?: string): void {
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
  else files.push({ path, target, size, mtimeMs, ctimeMs, stamp: [size, mtimeMs, ctimeMs, ino].join(" ") });
}

async function addLink(listing: Listing, path: string, rules: Rules): Promise<void> {
  listing.links.push({ path });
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
  } else addFile(listing, path, location, target);
}

/** An entry that has just been deleted needs no report: it is not there. */
export function reportUnreadable(skipped: Skip[], path: string, error: unknown): void {
  if (!isMissingFile(error))
    skipped.push({ path, reason: `unreadable (${codeOf(error) ?? messageOf(error)})` });
  else if (path.includes("\ufffd")) skipped.push({ path, reason: "name is not valid UTF-8" });
}
