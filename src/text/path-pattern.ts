import { Glob } from "./glob.js";

/** The longest pattern in characters, as written and after brace expansion. */
export const PATTERN_LIMITS = { written: 4096, expanded: 50_000 };

/** An escape, a set, a run of stars, or any other character. */
const TOKEN = /\\.|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\\\]/])*(?<!\[[!^]?)\]|\*+|./gsu;

/**
 * Compiles a pattern of git's wildcards and `{a,b}` into a test for a path or any folder above it. An
 * unanchored pattern may start at any depth. Returns undefined if the pattern exceeds `PATTERN_LIMITS`.
 */
export function compilePattern(
  pattern: string,
  isAnchored: boolean,
): ((path: string) => boolean) | undefined {
  if (pattern.length > PATTERN_LIMITS.written) return undefined;
  const globs = expandBraces(tokensOf(pattern))
    ?.map((choice) => Glob.parse((isAnchored ? "" : "**/") + choice.join(""), false))
    .filter((glob) => typeof glob !== "string");
  if (!globs) return undefined;
  return (path) => {
    const names = path.split("/");
    return globs.some((glob) => glob.covers(names));
  };
}

/** Returns a pattern that matches this path literally. */
export function escapePattern(path: string): string {
  return path.replace(/[\\*?[\]{}()!, ]/g, "\\$&");
}

/** An escape, braces two deep, a set, or any character but a comma. */
const LIST_ITEM = /(?:\\.|\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|\[[^[\]]*\]|[^,])+/g;

/** Splits a comma-separated list. Commas that are escaped or inside a glob's brackets do not split it. */
export function splitAtCommas(list: string): string[] {
  return (list.match(LIST_ITEM) ?? []).map((item) => item.trim()).filter((item) => item !== "");
}

/**
 * Expands a pattern's braces into patterns in git's syntax. Returns none if the
 * pattern exceeds `PATTERN_LIMITS`.
 */
export function alternativesOf(pattern: string): string[] {
  const choices = pattern.length > PATTERN_LIMITS.written ? undefined : expandBraces(tokensOf(pattern));
  return choices?.map((choice) => choice.join("")) ?? [];
}

/**
 * Git rejects a pattern with a lone `[` or backslash. Here it is escaped, since
 * it is probably part of a name.
 */
function tokensOf(pattern: string): string[] {
  return (pattern.match(TOKEN) ?? []).map((token) =>
    token === "[" || token === "\\" ? `\\${token}` : token,
  );
}

/** Expands the braces, or returns undefined if the result is too long. Braces without a comma are literal. */
function expandBraces(tokens: string[]): string[][] | undefined {
  const [pending, done] = [[tokens], [] as string[][]];
  let length = tokens.length;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const marks = firstChoice(next);
    if (!marks) {
      done.push(next);
      continue;
    }
    length -= next.length + 1;
    const [before, after] = [next.slice(0, marks[0]), next.slice((marks.at(-1) as number) + 1)];
    for (let at = 1; at < marks.length; at++) {
      const choice = [...before, ...next.slice((marks[at - 1] as number) + 1, marks[at]), ...after];
      length += choice.length + 1;
      if (length > PATTERN_LIMITS.expanded) return undefined;
      pending.push(choice);
    }
  }
  return done;
}

/**
 * Finds the leftmost braces that hold alternatives. Returns the indexes of `{`, its top-level commas and `}`.
 */
function firstChoice(tokens: readonly string[]): number[] | undefined {
  const open: number[][] = [];
  let first: number[] | undefined;
  for (const [index, token] of tokens.entries()) {
    if (token === "{") open.push([index]);
    else if (token === ",") open.at(-1)?.push(index);
    else if (token === "}") {
      const marks = open.pop() ?? [];
      if (marks.length > 1 && (marks[0] as number) < (first?.[0] ?? Infinity)) first = [...marks, index];
    }
  }
  return first;
}
