import { getOrCreate } from "../core/collections.js";
import { baseName } from "../core/paths.js";
import { foldToBytes } from "./fold-path.js";
import { Glob, keysOf } from "./glob.js";

export interface Rule {
  /** A file, or the name of a built-in list. */
  source: string;
  line?: number;
  pattern: string;
}

export interface Match {
  rule: Rule;
  negated: boolean;
  /** True if the pattern has a slash before its end, so that it names a path and not just a file name. */
  anchored: boolean;
}

export interface RulePlace {
  source: string;
  /** The folder that the patterns are relative to. */
  base: string;
  ignoreCase: boolean;
}

export interface RuleListOptions extends RulePlace {
  /** Whether `source` is a file, whose line numbers mean something. */
  isFile: boolean;
  /** Supplies extra patterns for what a line's author probably meant to exclude. */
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
 * A list of gitignore rules. It finds the rule that matches an entry itself and ignores the entry's parents.
 * `Scope` decides what a folder's verdict means for its contents.
 */
export class RuleList {
  /** The lines that cannot do what their author intended. */
  readonly mistakes: { line: number; cause: string }[] = [];
  /** The lines are grouped by glob key, so that a path is tested against few lines of a long list. */
  readonly #lines = new Map<string, Line[]>();
  /** The globs of the anchored `!` lines. */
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

  /** Returns the last rule that matches. */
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
