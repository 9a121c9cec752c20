import { type Dirent, lstatSync, readdirSync, realpathSync, type Stats } from "node:fs";
import { isAbsolute, join, sep } from "node:path";
import { groupBy } from "../core/collections.js";
import { codeOf, isMissingFile, messageOf, RepobriefError } from "../core/errors.js";
import type { Skip } from "../core/files.js";
import { findPath, type Listed } from "../core/lists.js";
import { baseName, byPath, compareText, folderOf, joinPath, toWorkspacePath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { plural } from "../text/wording.js";
import { orErrorCode } from "./file-bytes.js";
import { describeEntries, type ListedFolder, withEntries } from "./folder-listing.js";
import type { Rules } from "./ignore/rules.js";
import { isGitRule, isSubmodule, mayHoldIncluded, NESTED_WORKTREE, sparseNames } from "./ignore/scope.js";
import { type Stamp, stampOf } from "./stamps.js";

interface ListedFile extends Stamp {
  path: string;
  /** For a link, the path of the file that it leads to. */
  target: string | undefined;
  size: number;
  isExecutable: boolean;
}

export interface ListedLink extends Listed {
  /** What `resolveLink` gave. */
  destination: string;
}

/** Each list is sorted by path. */
export interface Listing {
  files: ListedFile[];
  folders: ListedFolder[];
  skipped: Skip[];
  /** Every link that the rules allow, whether it leads to a file or not. */
  links: ListedLink[];
  /** The entries that could not be read, or vanished during the scan. No stamp says when to try again. */
  failed: Listed[];
  /** The excluded entries that git's own rules may allow. */
  hidden: Listed[];
  /** The untracked files that git ignores and an `.aiignore` brings back. */
  broughtBack: Listed[];
  /** The files that have several names. A write through one raises no event for the others. */
  hardLinked: Listed[];
}

export interface ListOptions {
  /** Only these entries, with all below them. Their folders must be among `folders`. */
  paths?: readonly string[];
  /** The folders of the earlier listing. */
  folders?: readonly ListedFolder[];
  /** Called before a folder is first read. */
  onFolder?(folder: string): void;
}

interface Walk extends ListOptions {
  rules: Rules;
  run: Run;
  listing: Listing;
  startedAt: number;
}

/** Walks the working tree. It follows no link to a folder, so it cannot loop or leave the root. */
export async function listFiles(rules: Rules, run: Run, options: ListOptions = {}): Promise<Listing> {
  const { paths = [""] } = options;
  const listing: Listing = {
    files: [],
    folders: [],
    skipped: [],
    links: [],
    failed: [],
    hidden: [],
    broughtBack: [],
    hardLinked: [],
  };
  const walk = { ...options, rules, run, listing, startedAt: Date.now() };
  if (paths.includes("")) await listFolder(walk, "", {});
  else {
    for (const path of paths) rules.forget(path);
    for (const [folder, inside] of groupBy(paths, folderOf))
      await listFolder(walk, folder, { only: new Set(inside.map(baseName)) });
  }
  for (const list of Object.values(listing) as Listed[][]) list.sort(byPath);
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
  const earlier = only && findPath(walk.folders ?? [], path);
  let entries: Dirent[];
  try {
    const stamp = stampOf(lstatSync(location), walk.startedAt);
    entries = readdirSync(location, { withFileTypes: true });
    if (!only) listing.folders.push({ path, entries: describeEntries(entries), stamp });
  } catch (error) {
    return reportUnreadable(listing, path, error);
  }
  if (isModule && entries.length === 0) listing.skipped.push({ path, reason: "submodule not checked out" });

  const names = new Set(entries.map((entry) => entry.name));
  const scope = await rules.scopeOf(path, names);
  const isCopy = scope.verdict.excludedBy === NESTED_WORKTREE;
  if (isCopy && !only && (await rules.scopeOf(folderOf(path))).verdict.excludedBy !== NESTED_WORKTREE)
    listing.skipped.push({ path, reason: NESTED_WORKTREE.rule.pattern });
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
  if (earlier) listing.folders.push(withEntries(earlier, only, chosen));
  for (const [index, entry] of chosen.entries()) {
    if (index % 256 === 255) await run.pause();
    const child = joinPath(path, entry.name);
    const kind = entry.isSymbolicLink() ? confirmedLink(entry, location) : entry;
    const isFolder = kind.isDirectory();
    const { excludedBy, isBroughtBack } = rules.judgeIn(scope, child, { isFolder });
    if (isBroughtBack) listing.broughtBack.push({ path: child });
    if (excludedBy && !isCopy && !isGitRule(excludedBy)) listing.hidden.push({ path: child });
    if (isFolder && (!excludedBy || mayHoldIncluded(scope, entry.name)))
      await listFolder(walk, child, { isModule: !excludedBy && isSubmodule(scope, entry.name) });
    else if (!excludedBy && kind.isSymbolicLink()) await addLink(listing, child, rules);
    else if (!excludedBy) addFile(listing, child, location + sep + entry.name);
    if (listing.files.length > rules.options.maxFiles) throw tooManyFiles(rules);
  }
}

/** Usually a home folder or a disk was named by mistake, and going on would end with no memory left. */
export function tooManyFiles({ root, options }: Rules): RepobriefError {
  return new RepobriefError(
    "workspace_too_large",
    `${root} has more than ${plural(options.maxFiles, "file")}.`,
    "",
    {
      remedy: {
        action: "choose_workspace",
        advice:
          "Choose a folder inside it with -C DIR, leave some out with .aiignore, or raise the setting parsing.maxWorkspaceFiles.",
      },
    },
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

function addFile(listing: Listing, path: string, location: string, target?: string): void {
  const { files, skipped } = listing;
  let stat: Stats;
  try {
    stat = lstatSync(location);
  } catch (error) {
    reportUnreadable(listing, path, error);
    return;
  }
  const { size, mtimeMs, ctimeMs, ino, mode } = stat;
  if (stat.nlink > 1 && stat.isFile()) listing.hardLinked.push({ path });
  if (stat.isDirectory()) skipped.push({ path, reason: "symlink to a folder" });
  else if (!stat.isFile()) skipped.push({ path, reason: "not a regular file" });
  else files.push({ path, target, size, mtimeMs, ctimeMs, ino, isExecutable: (mode & 0o100) !== 0 });
}

/** The absolute path at the end of any links, or the code of the error on the way there. */
export function resolveLink(link: string): string {
  return orErrorCode(() => realpathSync.native(link));
}

async function addLink(listing: Listing, path: string, rules: Rules): Promise<void> {
  const location = resolveLink(join(rules.root, path));
  listing.links.push({ path, destination: location });
  if (!isAbsolute(location)) {
    const isBroken = ["ENOENT", "ENOTDIR", "ELOOP"].includes(location);
    listing.skipped.push({ path, reason: isBroken ? "broken symlink" : `unreadable (${location})` });
    return;
  }
  const target = toWorkspacePath(rules.root, location);
  if (target === undefined) listing.skipped.push({ path, reason: "symlink that leaves the workspace" });
  else if (target !== "" && (await rules.judge(target, { isFolder: false })).excludedBy) {
    listing.skipped.push({ path, reason: "symlink to an ignored path" });
  } else addFile(listing, path, location, target);
}

/** An entry that has just been deleted needs no report: it is not there. */
export function reportUnreadable({ skipped, failed }: Listing, path: string, error: unknown): void {
  failed.push({ path });
  if (!isMissingFile(error))
    skipped.push({ path: path || ".", reason: `unreadable (${codeOf(error) ?? messageOf(error)})` });
  else if (path.includes("\ufffd")) skipped.push({ path, reason: "name is not valid UTF-8" });
}
