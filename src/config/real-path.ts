import { realpathSync } from "node:fs";
import { join } from "node:path";
import { toWorkspacePath } from "../core/paths.js";

/** Where an existing workspace path leads once links are followed; undefined when that is outside. */
export function realWorkspacePath(root: string, path: string): string | undefined {
  return toWorkspacePath(realpathSync(root), realpathSync(join(root, path)));
}
