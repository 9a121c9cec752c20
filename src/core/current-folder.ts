import { depthOf, folderOf, isWithin } from "./paths.js";
import { splitTeamPath } from "./team-paths.js";

/** Carries the folder from which a request was made. Paths inside the engine always start at the root. */
export interface FromFolder {
  /** The folder's path from the workspace root. It is empty or absent for the root itself. */
  readonly currentFolder?: string;
}

/** Matches a label such as `(task)`, which replaces the path of a text that is not a file. */
const LABEL = /^\([^/]*\)$/;

/**
 * Makes a workspace path relative to the current folder. The path may have a suffix such as `:10` or `#Cart`.
 */
export function relativePath({ currentFolder = "" }: FromFolder, path: string): string {
  if (currentFolder === "" || path.startsWith("/") || LABEL.test(path) || splitTeamPath(path)) return path;
  const own = path.replace(/^\.(\/|$)/, "");
  let shared = currentFolder;
  while (!isWithin(own, shared)) shared = folderOf(shared);
  const rest = shared === "" ? own : own.slice(shared.length + 1);
  const upward = "../".repeat(depthOf(currentFolder) - depthOf(shared));
  if (rest !== "") return upward + rest;
  return path.endsWith("/") ? upward || "./" : upward.slice(0, -1) || ".";
}

/** Returns the item with its path made relative to the current folder. */
export function seenFrom<T extends { path: string }>(place: FromFolder, item: T): T {
  return place.currentFolder ? { ...item, path: relativePath(place, item.path) } : item;
}
