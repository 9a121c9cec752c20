import picomatch from "picomatch";
import { indexesWhere } from "../../core/columns.js";
import type { CorpusFile } from "../../core/corpus.js";
import { ownPath } from "../../core/team-paths.js";

export function looksLikeGlob(text: string): boolean {
  return /[*?]|\[.+\]|\{.*,.*\}/.test(text);
}

/**
 * The files that one pattern matches. The syntax is gitignore's, plus `{a,b}`: a pattern without an
 * inner slash matches at any depth, and one that matches a folder matches all that is in it.
 */
export function matchPattern<T extends { path: string; repo?: string }>(
  files: readonly T[],
  pattern: string,
): T[] {
  const rooted = pattern.replace(/^\.\//, "/");
  const body = rooted.replace(/^\/|\/$/g, "");
  if (body === "" || body === ".") return pattern === "" ? [] : [...files];
  const isAnchored = rooted.slice(0, -1).includes("/");
  const glob =
    (isAnchored ? "" : "**/") +
    body
      .split("/")
      .map((part) => escapePart(part, files))
      .join("/");
  const globs = rooted.endsWith("/") ? [`${glob}/**/*`] : [glob, `${glob}/**/*`];
  const test = picomatch(globs, { dot: true, windows: false });
  // In the team index it holds in each repository, unless it names one.
  const isOwn = Boolean(files[0]?.repo) && !/:(\/|$)/.test(body);
  const matches = (path: string): boolean => test(isOwn ? ownPath(path) : path);
  return indexesWhere(files, `glob ${globs.join("\0")}`, matches).map((index) => files[index] as T);
}

function escapePart(part: string, files: readonly { path: string }[]): string {
  // `[id]` is a real folder before it is a choice between `i` and `d`.
  const isName = /[[{]/.test(part) && files.some(({ path }) => `/${path}/`.includes(`/${part}/`));
  if (isName) return part.replace(/[[\]{}()|+!"*?\\]/g, "\\$&");
  // To picomatch these would be regular-expression syntax. In paths, as in `app/(shop)/`, they are text.
  return part.replace(/\\.|\[!|[()|+!"]/g, (text) => (text === "[!" ? "[^" : text.padStart(2, "\\")));
}

/** Applies patterns in order, where one that starts with `!` takes files back out. */
export function matchPatterns(
  files: readonly CorpusFile[],
  patterns: readonly string[],
  onUnmatched?: (pattern: string) => void,
): Set<CorpusFile> {
  const matched = new Set(patterns[0]?.startsWith("!") ? files : []);
  for (const pattern of patterns) {
    const isNegated = pattern.startsWith("!");
    const found = matchPattern(files, isNegated ? pattern.slice(1) : pattern);
    if (found.length === 0) onUnmatched?.(pattern);
    for (const file of found) {
      if (isNegated) matched.delete(file);
      else matched.add(file);
    }
  }
  return matched;
}
