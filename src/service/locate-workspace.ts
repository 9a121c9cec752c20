import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { WORKSPACE_SETTINGS_PATH } from "../config/names.js";
import { resolveFolder, resolveLinks } from "../config/real-path.js";
import { RepobriefError } from "../core/errors.js";
import { toWorkspacePath } from "../core/paths.js";
import { findTop } from "../workspace/git/git-folder.js";
import { isPresent } from "../workspace/ignore/rule-sources.js";

/** Which workspace a folder belongs to. */
export interface WorkspaceLocation {
  workspace: string;
  /** The folder, to pass in a call's options. It is absent if the folder is the workspace itself. */
  cwd?: string;
  /** Set if the workspace lies inside a repository, with the reason why the whole repository is not used. */
  within?: { repository: string; reason: keyof typeof REASONS };
}

const REASONS = {
  settings: `it has its own ${WORKSPACE_SETTINGS_PATH}`,
  ignored: "the repository's rules ignore it",
  home: "the repository holds your home folder",
  owner: "the repository is another user's",
};

/** Says why the workspace is only a part of its repository. */
export function describeLimit({ reason, repository }: NonNullable<WorkspaceLocation["within"]>): string {
  return `not all of ${repository}, since ${REASONS[reason]}`;
}

/**
 * Finds a folder's workspace: the repository around it, unless that is unlikely to be the folder's project. A folder
 * that cannot be a workspace is returned unchanged, and the call that needs a workspace then refuses it.
 */
export async function locateWorkspace(folder: string): Promise<WorkspaceLocation> {
  const cwd = realFolderOrNothing(folder);
  const repository = cwd && repositoryAround(cwd);
  if (!cwd || !repository || repository === cwd) return { workspace: cwd ?? folder };
  const alone = (reason: keyof typeof REASONS): WorkspaceLocation => ({
    workspace: cwd,
    within: { repository, reason },
  });
  // A dotfiles repository in the home folder surrounds every project that has no repository of its own.
  if (toWorkspacePath(repository, resolveLinks(homedir())) !== undefined) return alone("home");
  if (isOwnedByOtherUser(repository, cwd)) return alone("owner");

  // A settings file is written for its own root, and what it excludes must stay excluded.
  let workspace = cwd;
  while (workspace !== repository && !isPresent(join(workspace, WORKSPACE_SETTINGS_PATH)))
    workspace = dirname(workspace);
  if (workspace === cwd) return alone("settings");
  const { isIgnoredFolder } = await import("../workspace/ignore/ignored-folder.js");
  if (await isIgnoredFolder(workspace, toWorkspacePath(workspace, cwd) ?? "")) return alone("ignored");
  return { workspace, cwd, ...(workspace !== repository && { within: { repository, reason: "settings" } }) };
}

function realFolderOrNothing(folder: string): string | undefined {
  try {
    return resolveFolder(folder);
  } catch (error) {
    if (error instanceof RepobriefError) return undefined;
    throw error;
  }
}

/** Finds the repository as git does: a `.git` folder without HEAD does not count, and the search stops at a ceiling. */
function repositoryAround(folder: string): string | undefined {
  const top = findTop(folder);
  if (top === undefined) return undefined;
  const mark = join(top, ".git");
  if (statSync(mark).isDirectory() && !existsSync(join(mark, "HEAD"))) return undefined;
  const ceilings = (process.env.GIT_CEILING_DIRECTORIES ?? "").split(delimiter).filter(isAbsolute);
  const isInTheWay = (ceiling: string): boolean =>
    Boolean(toWorkspacePath(ceiling, folder)) && toWorkspacePath(top, ceiling) !== undefined;
  return ceilings.map(resolveLinks).some(isInTheWay) ? undefined : top;
}

/**
 * Whether the repository is another user's. Anyone can create a `.git` in a shared folder such as `/tmp`. But in a
 * container, one other user may own the whole checkout, which is fine.
 */
function isOwnedByOtherUser(repository: string, folder: string): boolean {
  const { uid } = statSync(join(repository, ".git"));
  return uid !== statSync(folder).uid && uid !== process.getuid?.();
}
