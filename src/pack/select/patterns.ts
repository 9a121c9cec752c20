import { RepobriefError } from "../../core/errors.js";
import type { CorpusFile } from "../../core/files.js";
import { ownPath } from "../../core/team-paths.js";
import type { PathIndex } from "../../snapshot/path-index.js";
import { shorten } from "../../text/lines.js";
import { compilePattern, PATTERN_LIMITS, splitAtCommas } from "../../text/path-pattern.js";
import { formatNumber } from "../../text/wording.js";

export function looksLikeGlob(text: string): boolean {
  return /[*?]|^[^[]*\[.+\]|^[^{]*\{[^,]*,.*\}/.test(text);
}

/**
 * Returns the files that a pattern matches. The syntax is gitignore's, plus `{a,b}`. A pattern without an
 * inner slash matches at any depth, and matching a folder matches everything in it. If `index` is the index
 * of exactly these files, the matches are cached in it.
 */
export function matchPattern<T extends { path: string; repo?: string }>(
  files: readonly T[],
  pattern: string,
  index?: PathIndex,
): T[] {
  const rooted = pattern.replace(/^\.\//, "/");
  const body = rooted.replace(/^\/|\/$/g, "");
  if (body === "" || body === ".") return pattern === "" ? [] : [...files];
  const isAnchored = rooted.slice(0, -1).includes("/");
  const parts = body.split("/").map((part) => escapeName(part, files));
  const glob = parts.join("/") + (rooted.endsWith("/") ? "/*" : "");
  const test = compilePattern(glob, isAnchored);
  if (!test) throw tooLong(pattern);
  // In the team index a pattern applies within each repository, unless it names a repository.
  const isOwn = Boolean(files[0]?.repo) && !/:(\/|$)/.test(body);
  const matches = (path: string): boolean => test(isOwn ? ownPath(path) : path);
  const find = (): number[] => [...files.keys()].filter((at) => matches((files[at] as T).path));
  return (index?.memo(`glob ${isAnchored} ${glob}`, find) ?? find()).map((at) => files[at] as T);
}

function tooLong(pattern: string): RepobriefError {
  const { written, expanded } = PATTERN_LIMITS;
  const limit = `${formatNumber(written)} characters, or ${formatNumber(expanded)} with its braces written out`;
  const message = `The pattern ${JSON.stringify(shorten(pattern, 60))} is over ${limit}.`;
  return new RepobriefError("invalid_request", message, "Shorten it, or give it as several patterns.");
}

/** `[id]` is read as a literal folder name if such a folder exists, and otherwise as a character class. */
function escapeName(part: string, files: readonly { path: string }[]): string {
  const isName = /[[{]/.test(part) && files.some(({ path }) => `/${path}/`.includes(`/${part}/`));
  return isName ? part.replace(/[[\]{}*?\\]/g, "\\$&") : part;
}

/** Splits each pattern at its commas, unless the whole pattern matches a file. */
export function splitPatterns(
  files: readonly CorpusFile[],
  patterns: readonly string[],
  index?: PathIndex,
): string[] {
  return patterns.flatMap((pattern) => {
    const items = pattern.includes(",") ? splitAtCommas(pattern) : [];
    if (items.length === 0 || items[0] === pattern) return pattern;
    const mayMatch = pattern.length <= PATTERN_LIMITS.written;
    return mayMatch && matchPattern(files, pattern.replace(/^!/, ""), index).length > 0 ? pattern : items;
  });
}

/** Applies patterns in order. A pattern that starts with `!` removes files from the result. */
export function matchPatterns(
  files: readonly CorpusFile[],
  patterns: readonly string[],
  { index, onUnmatched }: { index?: PathIndex; onUnmatched?: (pattern: string) => void } = {},
): Set<CorpusFile> {
  const matched = new Set(patterns[0]?.startsWith("!") ? files : []);
  for (const pattern of patterns) {
    const isNegated = pattern.startsWith("!");
    const found = matchPattern(files, isNegated ? pattern.slice(1) : pattern, index);
    if (found.length === 0) onUnmatched?.(pattern);
    for (const file of found) {
      if (isNegated) matched.delete(file);
      else matched.add(file);
    }
  }
  return matched;
}
