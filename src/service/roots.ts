import { resolve } from "node:path";
import { resolveFolder, resolveLinks } from "../config/real-path.js";
import { RepobriefError } from "../core/errors.js";
import { toWorkspacePath } from "../core/paths.js";

/**
 * Returns a workspace's real path, or throws if it is outside the roots. Links are resolved first, so that none can
 * lead out.
 */
export function resolveWorkspace(workspace: string, roots: readonly string[]): string {
  if (roots.length === 0) {
    const hint = "It can search and pack the team index, and list its repositories.";
    throw new RepobriefError("workspace_not_allowed", "The service has no workspace.", hint);
  }
  const isAllowed = (path: string): boolean =>
    roots.some((root) => toWorkspacePath(resolveLinks(root), path) !== undefined);
  // The roots are checked before the folder's existence, so that a refusal reveals nothing about what is outside.
  const root = isAllowed(resolveLinks(resolve(workspace))) ? resolveFolder(workspace) : undefined;
  if (root && isAllowed(root)) return root;
  const hint = "Name one of the roots, or add it to those that the service or the server starts with.";
  throw new RepobriefError("workspace_not_allowed", `${workspace} is outside the service's roots.`, hint);
}

/**
 * Returns the workspace that a client means. A client does not know the server's current folder, so a relative path
 * starts at the first root.
 */
export function workspaceFor({ roots }: { roots: readonly string[] }, named: string | undefined): string {
  if (named !== undefined || roots.length <= 1) return resolve(roots[0] ?? "", named ?? "");
  const message = `The request names no workspace, and the server has ${roots.length} roots.`;
  throw new RepobriefError(
    "invalid_request",
    message,
    `Add \`workspace\`. The roots are: ${roots.join(", ")}.`,
  );
}
