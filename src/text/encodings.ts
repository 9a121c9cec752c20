import type { FromFolder } from "../core/current-folder.js";
import { type ByPattern, statedFor } from "./by-pattern.js";
import { DAMAGED_UTF8, isGuess, UTF8 } from "./decode.js";
import { shownPath } from "./shown-path.js";
import { listSome, printablePath } from "./wording.js";

/** The setting `parsing.encodings`: encodings by pattern, in gitignore syntax. The last pattern that matches holds. */
export type StatedEncodings = ByPattern;

const PATHS_NAMED = 10;

/**
 * Chooses the encoding for a file. A configured encoding overrides only a guess, so it cannot garble a file
 * that has since been converted to UTF-8, or an editor's unsaved text.
 */
export function encodingOf(path: string, detected: string, stated: StatedEncodings): string {
  if (!isGuess(detected)) return detected;
  const name = statedFor(path, stated);
  if (name === undefined) return detected;
  return /^utf-?8$/.test(name) ? DAMAGED_UTF8 : name;
}

/** Returns one warning that lists the files that were not UTF-8, or no warning if all were. */
export function encodingWarnings(
  files: readonly { path: string; encoding?: string | null }[],
  place: FromFolder = {},
): string[] {
  const others = files.filter(({ encoding }) => encoding && encoding !== UTF8);
  const names = new Set(
    others.map(({ path, encoding }) => `${shownPath(place, path)} (read as ${encoding})`),
  );
  if (names.size === 0) return [];
  const hasGuess = others.some(({ encoding }) => encoding && isGuess(encoding));
  const advice = hasGuess
    ? " If letters look wrong, set the right encoding under parsing.encodings (utf-8 for a stray byte)."
    : "";
  return [`Not valid UTF-8: ${listSome([...names], PATHS_NAMED)}.${advice}`];
}

/**
 * Warns about a guessed encoding in an input that no setting covers, such as
 * standard input or a settings file.
 */
export function inputWarnings(name: string, encoding: string): string[] {
  const warning = `Not valid UTF-8: ${printablePath(name)} (read as ${encoding}). If letters look wrong, convert it to UTF-8.`;
  return isGuess(encoding) ? [warning] : [];
}
