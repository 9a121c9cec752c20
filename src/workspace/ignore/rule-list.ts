import ignore, { type Ignore } from "ignore";
import { baseName } from "../../core/paths.js";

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

/** Neighbouring lines of one kind, tested together. */
interface Group {
  negated: boolean;
  anchored: boolean;
  files: Ignore;
  folders: Ignore;
  /** For each line, some text that all it matches has. */
  literals: string[];
  /** Passes next to nothing that the lines do not match, and is many times quicker. */
  sieve?: RegExp;
}

/**
 * Lines in gitignore syntax. It says which line matches an entry itself, and knows nothing of the
 * entry's parents: what a folder's verdict means for its content is for the `Scope` to decide.
 */
export class RuleList {
  readonly base: string;
  readonly #matches: Match[] = [];
  /** The last lines first, since they win. */
  readonly #groups: Group[] = [];
  /** The parts of each anchored `!` pattern. */
  readonly #negatedPaths: string[][] = [];

  constructor(lines: readonly string[], { source, base, ignoreCase, isFile }: RuleListOptions) {
    this.base = base;
    const matcher = (): Ignore => ignore({ ignoreCase, allowRelativePaths: true });
    for (const [index, line] of lines.entries()) {
      const pattern = withoutTrailingSpaces(line);
      const negated = pattern.startsWith("!");
      const body = negated ? pattern.slice(1).replace(/^[!#]/, "\\$&") : pattern;
      const name = body.replace(/\/$/, "");
      if (name === "" || pattern.startsWith("#")) continue;
      const anchored = name.includes("/");
      let [group] = this.#groups;
      if (group?.negated !== negated || group.anchored !== anchored) {
        group = { negated, anchored, files: matcher(), folders: matcher(), literals: [] };
        this.#groups.unshift(group);
      }
      const mark = String(this.#matches.length);
      this.#matches.push({
        rule: { source, ...(isFile && { line: index + 1 }), pattern },
        negated,
        anchored,
      });
      group.literals.push(literalIn(name));
      group.folders.add({ pattern: name, mark });
      if (name === body) group.files.add({ pattern: name, mark });
      if (negated && anchored) this.#negatedPaths.push(name.toLowerCase().replace(/^\//, "").split("/"));
    }
    // Folders are tested without their slash, so this only stops the library from judging parents.
    for (const { files, folders } of this.#groups) for (const each of [files, folders]) each.add("!*/");
  }

  match(path: string, isFolder: boolean): Match | undefined {
    for (const group of this.#groups) {
      const subject = group.anchored ? this.#relative(path) : baseName(path);
      group.sieve ??= new RegExp(group.literals.join("|"), "i");
      if (!group.sieve.test(subject)) continue;
      const { ignored, rule } = (isFolder ? group.folders : group.files).test(subject);
      if (ignored) return this.#matches[Number(rule?.mark)];
    }
    return undefined;
  }

  /** Whether an anchored `!` line could match something below the folder. It may err towards yes. */
  mayReachInto(folder: string): boolean {
    const names = this.#relative(folder).toLowerCase().split("/");
    return this.#negatedPaths.some((parts) => {
      for (const [depth, name] of names.entries()) {
        const part = parts[depth];
        if (part === "**") return true;
        if (part === undefined || (part !== name && !/[*?[\\]/.test(part))) return false;
      }
      return parts.length > names.length;
    });
  }

  #relative(path: string): string {
    return this.base === "" ? path : path.slice(this.base.length + 1);
  }
}

/** The longest run of plain characters before any class or escape, as a regular expression. It may be empty. */
function literalIn(pattern: string): string {
  const runs = pattern.replace(/[[\\].*/s, "").match(/[\w.~-]+/g) ?? [];
  return runs.reduce((best, run) => (run.length > best.length ? run : best), "").replaceAll(".", "\\.");
}

function withoutTrailingSpaces(line: string): string {
  let end = line.length;
  while (line[end - 1] === " " && line[end - 2] !== "\\") end--;
  return line.slice(0, end);
}
