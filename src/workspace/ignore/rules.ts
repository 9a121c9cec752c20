import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { getOrCreate } from "../../core/collections.js";
import { isMissingFile, messageOf, RepobriefError } from "../../core/errors.js";
import { baseName, folderOf, isWithin, joinPath, toWorkspacePath } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { decodeText } from "../../text/decode.js";
import { MAX_FILE_BYTES } from "../file-set.js";
import { findTop, readRepository } from "../git/repository.js";
import { defaultRules, sensitiveRules } from "./built-in.js";
import { type Rule, RuleList } from "./rule-list.js";
import { type Entry, judge, type Scope, type Verdict } from "./scope.js";

export interface RuleOptions {
  useGitignore: boolean;
  useAiIgnore: boolean;
  /** The user's own patterns for what to bring back, whatever excludes it. */
  unignore: readonly string[];
  /** Where we ourselves write, by what to call each place, in case one lies inside the workspace. */
  ownPlaces: Readonly<Record<string, string>>;
}

/** A workspace's ignore rules as they stand now, read folder by folder as they are needed. */
export class Rules {
  readonly #top: string;
  /** The root's path below the top. */
  readonly #prefix: string;
  readonly #ownPlaces: Rule[] = [];
  readonly #scopes = new Map<string, Promise<Scope>>();

  constructor(
    readonly root: string,
    private readonly options: RuleOptions,
    private readonly run: Run,
  ) {
    this.#top = findTop(root) ?? outermostWithRules(root) ?? root;
    this.#prefix = toWorkspacePath(this.#top, root) ?? "";
    for (const [source, place] of Object.entries(options.ownPlaces)) {
      const pattern = toWorkspacePath(root, place);
      if (pattern) this.#ownPlaces.push({ source, pattern });
    }
  }

  /** `names` lists the folder, where the caller has done so already. */
  scopeOf(folder: string, names?: ReadonlySet<string>): Promise<Scope> {
    return this.#scopeAt(joinPath(this.#prefix, folder), names);
  }

  async judge(path: string, entry: Omit<Entry, "name">): Promise<Verdict> {
    return this.judgeIn(await this.scopeOf(folderOf(path)), path, entry);
  }

  judgeIn(scope: Scope, path: string, entry: Omit<Entry, "name">): Verdict {
    for (const rule of this.#ownPlaces) if (isWithin(path, rule.pattern)) return { excludedBy: { rule } };
    return judge(scope, { name: baseName(path), isFolder: entry.isFolder, committed: entry.committed });
  }

  #scopeAt(path: string, names?: ReadonlySet<string>): Promise<Scope> {
    return getOrCreate(this.#scopes, path, async () => {
      if (path === "") return this.#enter({ path, verdict: {}, isOut: false, git: [], ai: [] }, names);
      const parent = await this.#scopeAt(folderOf(path));
      const entry = { name: baseName(path), isFolder: true };
      // A commit may have files here that the index no longer has, so git's rules are left to each entry.
      const verdict = judge(parent, { ...entry, committed: true });
      const isOut = judge(parent, entry).excludedBy !== undefined;
      return this.#enter({ ...parent, path, verdict, isOut }, names);
    });
  }

  /** Adds the folder's own rules to those it inherits. */
  async #enter(scope: Scope, names: ReadonlySet<string> | undefined): Promise<Scope> {
    const folder = join(this.#top, scope.path);
    const has = (name: string): boolean => names?.has(name) ?? existsSync(join(folder, name));
    if (scope.path === this.#prefix) this.#enterRoot(scope);
    if (has(".git") && !scope.isOut) await this.#enterRepository(scope, folder);
    if (this.options.useGitignore && has(".gitignore")) {
      scope.git = [...scope.git, this.#read(join(folder, ".gitignore"), scope)];
    }
    if (this.options.useAiIgnore && has(".aiignore")) {
      const list = this.#read(join(folder, ".aiignore"), scope);
      scope.ai = [...scope.ai, { list, mayInclude: !scope.isOut }];
    }
    return scope;
  }

  #enterRoot(scope: Scope): void {
    const lines = this.options.unignore.map((pattern) => `!${pattern.replace(/^\.\//, "/")}`);
    const unignore = new RuleList(lines, {
      source: "unignore",
      base: scope.path,
      ignoreCase: false,
      isFile: false,
    });
    scope.own = { defaults: defaultRules(), sensitive: sensitiveRules(), unignore };
    // The user chose a folder that git ignores, as a project inside a repository of dotfiles is.
    if (scope.isOut && scope.verdict.excludedBy?.rank === undefined) {
      Object.assign(scope, { verdict: {}, isOut: false, git: [] });
    }
  }

  async #enterRepository(scope: Scope, folder: string): Promise<void> {
    try {
      const repository = await readRepository(folder, scope.path === "" ? this.root : folder);
      scope.repository = { ...repository, top: scope.path };
    } catch (error) {
      if (!(error instanceof RepobriefError)) throw error;
      this.run.warn(`${folder} is read as a plain folder, with its .gitignore files: ${error.message}.`);
      return;
    }
    scope.verdict = { ...scope.verdict, untrackedExcludedBy: undefined };
    const files = this.options.useGitignore ? scope.repository.excludeFiles : [];
    scope.git = files.map((file) => this.#read(file, scope));
  }

  #read(file: string, scope: Scope): RuleList {
    const isOurs = toWorkspacePath(this.#top, file) !== undefined;
    const source = isOurs ? relative(this.root, file).split(sep).join("/") : file;
    const options = {
      source,
      base: scope.path,
      ignoreCase: scope.repository?.ignoreCase ?? false,
      isFile: true,
    };
    try {
      return new RuleList(readLines(file), options);
    } catch (error) {
      // What an unreadable .aiignore protects is unknown, so it protects everything.
      const protects = file.endsWith(".aiignore");
      const outcome = protects ? "everything in its folder is left out" : "its rules do not apply";
      this.run.warn(`${source} cannot be read (${messageOf(error)}), so ${outcome}.`);
      return new RuleList(protects ? ["*"] : [], {
        ...options,
        source: `${source} (unreadable)`,
        isFile: false,
      });
    }
  }
}

/** Without git there is no top, but a folder's .aiignore must hold for a root below it. */
function outermostWithRules(folder: string): string | undefined {
  const above = dirname(folder) === folder ? undefined : outermostWithRules(dirname(folder));
  return above ?? (existsSync(join(folder, ".aiignore")) ? folder : undefined);
}

function readLines(file: string): string[] {
  try {
    // Git does not follow a link named .gitignore either.
    const stat = file.endsWith(`${sep}.gitignore`) ? lstatSync(file) : statSync(file);
    if (!stat.isFile()) return [];
    const decoded = stat.size <= MAX_FILE_BYTES ? decodeText(readFileSync(file)) : undefined;
    if (!decoded) throw new Error("not a text file of at most 10 MB");
    return decoded.text.split("\n");
  } catch (error) {
    if (isMissingFile(error)) return [];
    throw error;
  }
}
