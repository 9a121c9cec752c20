import { resolve } from "node:path";
import { resolveFolder, resolveLinks } from "../config/real-path.js";
import { RepobriefError } from "../core/errors.js";
import { toWorkspacePath } from "../core/paths.js";

/** Links are resolved first, so that none leads out of the roots. */
export function resolveWorkspace(workspace: string, roots: readonly string[]): string {
  if (roots.length === 0) {
    const hint = "It can search and pack the team index, and list its repositories.";
    throw new RepobriefError("workspace_not_allowed", "The service has no workspace.", hint);
  }
  const isAllowed = (path: string): boolean =>
    roots.some((root) => toWorkspacePath(resolveLinks(root), path) !== undefined);
  // Before the folder is looked for, so that a refusal tells nothing of what is outside.
  const root = isAllowed(resolveLinks(resolve(workspace))) ? resolveFolder(workspace) : undefined;
  if (root && isAllowed(root)) return root;
  const hint = "Name one of the roots, or add it to those that the service or the server starts with.";
  throw new RepobriefError("workspace_not_allowed", `${workspace} is outside the service's roots.`, hint);
}
