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

export interface RulePlace {
  source: string;
  /** The folder that its patterns are relative to. */
  base: string;
  ignoreCase: boolean;
}

export interface RuleListOptions extends RulePlace {
  /** Whether `source` is a file, whose line numbers mean something. */
  isFile: boolean;
  /** Lets a line also exclude what its writer meant by it. */
  intentionOf?(line: string): Intention;
}

export interface Intention {
  patterns: string[];
  /** Why the patterns may still miss what was meant. */
  mistake?: string;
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
    const { source, isFile, intentionOf } = options;
    for (const [index, text] of lines.entries()) {
      const [pattern, line] = [withoutTrailingSpaces(text), index + 1];
      const rule = { source, ...(isFile && { line }), pattern };
      const mistake = this.#add(pattern, rule, index);
      const intention = intentionOf?.(text);
      for (const meant of new Set(intention?.patterns))
        if (meant !== pattern && !meant.startsWith("!")) this.#add(meant, rule, index);
      const cause = intention?.mistake ?? mistake;
      if (cause) this.mistakes.push({ line, cause });
    }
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

  /** Returns the pattern's mistake, if it has one. */
  #add(pattern: string, rule: Rule, index: number): string | undefined {
    const { ignoreCase } = this.options;
    const negated = pattern.startsWith("!");
    const needsFolder = pattern.endsWith("/");
    const name = pattern.slice(Number(negated), pattern.length - Number(needsFolder));
    if (name === "" || pattern.startsWith("#")) return undefined;
    const glob = Glob.parse(foldToBytes(name.replace(/^\//, ""), ignoreCase), ignoreCase);
    if (typeof glob === "string") return glob;
    const anchored = name.includes("/");
    const match = { rule, negated, anchored };
    getOrCreate(this.#lines, glob.key, () => []).push({ index, match, glob, needsFolder });
    this.#hasAnchors ||= anchored;
    if (negated && anchored) this.#negatedPaths.push(glob);
    return /\\\w/.test(name) ? "only / divides folders, and \\ does not" : undefined;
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
