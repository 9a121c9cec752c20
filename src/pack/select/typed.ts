import { type FromFolder, relativePath } from "../../core/current-folder.js";
import { isRoute } from "./routes.js";

/**
 * Restores a target to the form in which it was typed. Before lookup, a name looks
 * like a path in the current folder.
 */
export function typedAs(place: FromFolder, target: string): string {
  if (!place.currentFolder || isRoute(target)) return target;
  return relativePath(place, target).replace(/^\*\*\/(?=[^/]*$)/, "");
}
