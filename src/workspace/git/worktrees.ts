import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { orErrorCode } from "../file-bytes.js";
import { findTop, gitFoldersOf, textOf } from "./git-folder.js";

const MAX_CONFIG_BYTES = 1024 * 1024;

/** Whether a folder with a `.git` is another worktree of a repository that is checked out around it. */
export function isNestedWorktree(folder: string): boolean {
  const inner = gitFoldersOf(folder);
  for (let top = topAbove(folder); top !== undefined; top = topAbove(top)) {
    const { own, common } = gitFoldersOf(top);
    // A bare repository has no checkout that its worktrees would duplicate.
    if (own === common && /^\s*bare\s*=\s*true/im.test(textOf(join(own, "config"), MAX_CONFIG_BYTES)))
      continue;
    if (existsSync(inner.own) ? realPathOf(inner.common) === realPathOf(common) : lists(common, inner.own))
      return true;
  }
  return false;
}

function topAbove(folder: string): string | undefined {
  return dirname(folder) === folder ? undefined : findTop(dirname(folder));
}

function realPathOf(path: string): string {
  return existsSync(path) ? orErrorCode(() => realpathSync.native(path)) : path;
}

/**
 * Recognises a worktree by name, since it keeps the old path after its repository is
 * moved or mounted in a container.
 */
function lists(common: string, lostFolder: string): boolean {
  return (
    basename(dirname(lostFolder)) === "worktrees" &&
    existsSync(join(common, "worktrees", basename(lostFolder)))
  );
}
