import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { isMissingFile, messageOf, RepobriefError } from "../core/errors.js";
import { GIT_FOLDER_ENTRIES } from "../core/files.js";
import { CHOOSE_WORKSPACE } from "../core/notice.js";
import { toWorkspacePath } from "../core/paths.js";

/** Follows the links in an existing workspace path. Returns undefined if they lead outside the workspace. */
export function realWorkspacePath(root: string, path: string): string | undefined {
  return toWorkspacePath(realpathSync(root), realpathSync(join(root, path)));
}

/** Resolves the links in as much of an absolute path as can be reached. */
export function resolveLinks(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (dirname(path) === path) throw error;
    return join(resolveLinks(dirname(path)), basename(path));
  }
}

/** Converts any spelling of a path to a path from the root. Returns undefined if it lies outside. */
export function targetInside(root: string, named: string): string | undefined {
  const absolute = resolve(root, named);
  const path =
    toWorkspacePath(root, absolute) ??
    toWorkspacePath(root, join(resolveLinks(dirname(absolute)), basename(absolute))) ??
    (resolveLinks(absolute) === root ? "" : undefined);
  // Without its `./`, a glob would match at any depth.
  return path !== undefined && /^\.\/[^/]*[*?][^/]*$/.test(named.replaceAll(sep, "/")) ? `./${path}` : path;
}

export function toTarget(root: string, named: string): string {
  const path = targetInside(root, named);
  if (path !== undefined) return path;
  throw new RepobriefError("path_outside_workspace", `${named} is outside the workspace ${root}.`, "", {
    remedy: CHOOSE_WORKSPACE,
  });
}

/** Converts a call's `cwd` to a path from the root. */
export function currentFolderOf(root: string, cwd: string | undefined): string {
  const folder = cwd === undefined ? "" : toWorkspacePath(root, resolveLinks(resolve(root, cwd)));
  if (folder !== undefined) return folder;
  const hint = "Give a folder inside the workspace as cwd, or leave it out.";
  throw new RepobriefError("path_outside_workspace", `${cwd} is outside the workspace ${root}.`, hint);
}

/** Returns a folder's canonical path, so that the folder has one index however it is named. */
export function resolveFolder(folder: string): string {
  const root = realFolder(folder);
  if (!isVersionControlData(root)) return root;
  throw new RepobriefError(
    "workspace_not_allowed",
    `The workspace ${folder} is version control's own data, which may hold passwords.`,
    "Name a checkout of the repository.",
  );
}

/** The nearest marker decides, because a linked worktree may lie inside a bare repository. */
function isVersionControlData(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  if (has(".git")) return false;
  if (/^\.(git|hg|svn|jj)$/i.test(basename(folder)) || GIT_FOLDER_ENTRIES.every(has)) return true;
  return dirname(folder) !== folder && isVersionControlData(dirname(folder));
}

function realFolder(folder: string): string {
  let cause = "is not a folder";
  try {
    const real = realpathSync.native(folder);
    if (statSync(real).isDirectory()) return real;
  } catch (error) {
    cause = isMissingFile(error) ? "does not exist" : `cannot be opened: ${messageOf(error)}`;
  }
  throw new RepobriefError(
    "workspace_not_found",
    `The workspace ${folder} ${cause}.`,
    "Name a folder that holds code.",
  );
}
