import { getOrCreate } from "../core/collections.js";
import { baseName } from "../core/paths.js";
import { Glob, keysOf } from "./glob.js";
import { foldToBytes } from "./spelling.js";

export interface Rule {
  /** A file, or the name of a built-in list. */
  source: string;
  line?: number;
  pattern: string;
}

export interface Match {
  rule: Rule;
  negated: boolean;
  /** Has a slash before its end, so it names a path and not just a file name. */
  anchored: boolean;
}

export interface RuleListOptions {
  source: string;
  /** The folder that its patterns are relative to. */
  base: string;
  ignoreCase: boolean;
  /** Whether `source` is a file, whose line numbers mean something. */
  isFile: boolean;
}

interface Line {
  index: number;
  match: Match;
  glob: Glob;
  needsFolder: boolean;
}

/**
 * Lines in gitignore syntax. It says which line matches an entry itself, and knows nothing of the
 * entry's parents: what a folder's verdict means for its content is for the `Scope` to decide.
 */
export class RuleList {
  /** The lines that cannot mean what their writer did. */
  readonly mistakes: { line: number; cause: string }[] = [];
  /** By the keys of their globs, so that a path meets few of a long list's lines. */
  readonly #lines = new Map<string, Line[]>();
  /** Those of the anchored `!` lines. */
  readonly #negatedPaths: Glob[] = [];
  #hasAnchors = false;

  constructor(
    lines: readonly string[],
    private readonly options: RuleListOptions,
  ) {
    for (const [index, line] of lines.entries()) this.#add(withoutTrailingSpaces(line), index);
  }

  /** The last line that matches. */
  match(path: string, isFolder: boolean): Match | undefined {
    if (this.#lines.size === 0) return undefined;
    const own = [foldToBytes(baseName(path), this.options.ignoreCase)];
    const names = this.#hasAnchors ? this.#namesOf(path) : own;
    let last: Line | undefined;
    for (const key of keysOf(names)) {
      const found = this.#lines
        .get(key)
        ?.findLast(
          ({ match, glob, needsFolder }) =>
            (isFolder || !needsFolder) && glob.matches(match.anchored ? names : own),
        );
      if (found && found.index > (last?.index ?? -1)) last = found;
    }
    return last?.match;
  }

  /** Whether an anchored `!` line could match something below the folder. */
  mayReachInto(folder: string): boolean {
    const names = this.#namesOf(folder);
    return this.#negatedPaths.some((glob) => glob.reachesInto(names));
  }

  #add(pattern: string, index: number): void {
    const { source, ignoreCase, isFile } = this.options;
    const negated = pattern.startsWith("!");
    const needsFolder = pattern.endsWith("/");
    const name = pattern.slice(Number(negated), pattern.length - Number(needsFolder));
    if (name === "" || pattern.startsWith("#")) return;
    const line = index + 1;
    const glob = Glob.parse(foldToBytes(name.replace(/^\//, ""), ignoreCase), ignoreCase);
    if (typeof glob === "string") {
      this.mistakes.push({ line, cause: glob });
      return;
    }
    if (/\\\w/.test(name)) this.mistakes.push({ line, cause: "only / divides folders, and \\ does not" });
    const anchored = name.includes("/");
    const match = { rule: { source, ...(isFile && { line }), pattern }, negated, anchored };
    getOrCreate(this.#lines, glob.key, () => []).push({ index, match, glob, needsFolder });
    this.#hasAnchors ||= anchored;
    if (negated && anchored) this.#negatedPaths.push(glob);
  }

  #namesOf(path: string): string[] {
    const { base, ignoreCase } = this.options;
    return foldToBytes(base === "" ? path : path.slice(base.length + 1), ignoreCase).split("/");
  }
}

/** A space after a backslash stays, unless that backslash is escaped itself. */
function withoutTrailingSpaces(line: string): string {
  let end = 0;
  for (let at = 0; at < line.length; at++) {
    if (line[at] === " ") continue;
    if (line[at] === "\\") at++;
    end = at + 1;
  }
  return line.slice(0, end);
}
