import { type FromFolder, relativePath } from "../core/current-folder.js";
import { printablePath } from "./wording.js";

/** Formats a workspace path for output, in a form that the user can pass back as an argument. */
export function shownPath(place: FromFolder, path: string): string {
  return printablePath(relativePath(place, path) || ".");
}

/** The pattern, in quotes, that matches only this path when it is typed in the current folder. */
export function patternFor(place: FromFolder, path: string): string {
  const typed = relativePath(place, path);
  return JSON.stringify(typed.startsWith("../") ? typed : `/${typed}`);
}
