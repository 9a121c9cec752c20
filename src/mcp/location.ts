import { resolve } from "node:path";
import { codeOf, messageOf, RepobriefError } from "../core/errors.js";
import { toWorkspacePath } from "../core/paths.js";
import { locateWorkspace, type WorkspaceLocation } from "../service/locate-workspace.js";
import { resolveWorkspace, workspaceFor } from "../service/roots.js";

/** Where a server's tools may read. */
export interface Reach {
  /** The folders that the tools may read, with symbolic links resolved. With none, the tools read the team index. */
  roots: readonly string[];
  /** The subfolder of the only root in which the server was started. The agent's paths are relative to it. */
  cwd?: string;
}

/**
 * Resolves a call's workspace within the roots. This is the only check, as the resident process can read any folder.
 */
export async function allowedLocation(named: string | undefined, reach: Reach): Promise<WorkspaceLocation> {
  const { roots, cwd } = reach;
  if (roots.length === 0) return { workspace: "" };
  if (named === undefined) return { workspace: allowed(workspaceFor(reach, named), roots), cwd };
  const folder = allowed(cwd ? resolve(cwd, named) : workspaceFor(reach, named), roots);
  const around = await locateWorkspace(folder);
  const isInside = roots.some((root) => toWorkspacePath(root, around.workspace) !== undefined);
  return isInside ? around : { workspace: folder };
}

function allowed(folder: string, roots: readonly string[]): string {
  try {
    return resolveWorkspace(folder, roots);
  } catch (error) {
    if (codeOf(error) !== "workspace_not_allowed") throw error;
    const hint = `Give as \`workspace\` a folder under ${roots.join(" or ")}. Only the user can allow another.`;
    throw new RepobriefError("workspace_not_allowed", messageOf(error), hint);
  }
}
