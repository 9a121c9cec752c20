import { messageOf, RepobriefError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";

export const VERSIONS_FILE = "versions.json";
/** The key in the versions file for outlines made without a grammar. */
export const PLAIN_TEXT = "text";

/** The path of a file that the build puts beside the grammars. */
export function grammarFile(name: string): string {
  return packageFile(`dist/grammars/${name}`);
}

export function brokenInstall(what: string, cause: unknown): RepobriefError {
  return new RepobriefError(
    "broken_install",
    `Could not load ${what}: ${messageOf(cause)}`,
    "Install repobrief again, or run `npm run build` in a checkout.",
    { cause },
  );
}
