import { targetInside, toTarget } from "../../config/real-path.js";
import { isRoute } from "../../pack/select/routes.js";

/**
 * Converts a target of `refs`, `show` or `trace`. A route stays as it is, although it may look like a path outside the
 * workspace.
 */
export function toGraphTarget(root: string, named: string): string {
  if (named.startsWith("/")) return targetInside(root, named) ?? named;
  return isRoute(named) ? named : toTarget(root, named);
}
