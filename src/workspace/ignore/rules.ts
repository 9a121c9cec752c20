import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { RepobriefError } from "../../core/errors.js";
import { baseName, folderOf, isWithin, joinPath, toWorkspacePath } from "../../core/paths.js";
import { Run } from "../../core/run.js";
import { runLater, type Steps } from "../../core/steps.js";
import { type Rule, RuleList } from "../../text/rule-list.js";
import { indexStamp } from "../git/git-folder.js";
import { findTop, type Repository, readRepository, retrackedBetween } from "../git/repository.js";
import { defaultRules, sensitiveRules } from "./built-in.js";
import { followsLink, type RuleFileKind, readRuleFile } from "./rule-files.js";
import { RuleSources } from "./rule-sources.js";
import { type Entry, judge, type Scope, type Verdict } from "./scope.js";

export interface RuleOptions {
  useGitignore: boolean;
  useAiIgnore: boolean;
  /** The user's own patterns for what to bring back, whatever excludes it. */
  unignore: readonly string[];
  /** Where we ourselves write, by what to call each place, in case one lies inside the workspace. */
  ownPlaces: Readonly<Record<string, string>>;
  /** A listing that finds more is refused. */
  maxFiles: number;
}

interface KnownRepository {
  stamp: string;
  /** Undefined if git cannot read it. */
  repository: Repository | undefined;
}

/** For a folder without git, which would have asked the disk. */
const USUALLY_IGNORES_CASE = process.platform === "darwin" || process.platform === "win32";

/** A workspace's ignore rules as they stand now, read folder by folder as they are needed. */
export class Rules {
  readonly warnings = new Set<string>();
  readonly #top: string;
  /** The root's path below the top. */
  readonly #prefix: string;
  readonly #ownPlaces: Rule[] = [];
  readonly #scopes = new Map<string, Scope>();
  readonly #sources = new RuleSources();
  /** By the path of its top. */
  readonly #repositories = new Map<string, KnownRepository>();

  constructor(
    readonly root: string,
    readonly options: RuleOptions,
  ) {
    this.#top = this.#sources.note("top", () => findTop(root) ?? outermostWithRules(root) ?? root);
    // A watch follows its folder, and not the name.
    this.#sources.note("root", () => statSync(root, { throwIfNoEntry: false })?.ino);
    this.#prefix = toWorkspacePath(this.#top, root) ?? "";
    for (const [source, place] of Object.entries(options.ownPlaces)) {
      const pattern = toWorkspacePath(root, place);
      if (pattern) this.#ownPlaces.push({ source, pattern });
    }
  }

  follows(options: RuleOptions): boolean {
    return isDeepStrictEqual(this.options, options);
  }

  /** Takes in what git has begun or ceased to track, and gives those paths. Undefined if more than that has changed. */
  async refresh(): Promise<string[] | undefined> {
    if (this.#sources.haveChanged) return undefined;
    const paths: string[] = [];
    for (const [top, { stamp, repository: before }] of this.#repositories) {
      if (indexStamp(join(this.#top, top)) === stamp) continue;
      const { repository: after } = await runLater(this.#readRepository(top), new Run());
      const changed = before && after && retrackedBetween(before, after);
      if (!changed) return undefined;
      this.#scopes.clear();
      for (const path of changed.map((each) => joinPath(top, each))) {
        if (!isWithin(path, this.#prefix) || path === this.#prefix) return undefined;
        paths.push(this.#prefix === "" ? path : path.slice(this.#prefix.length + 1));
      }
    }
    return paths;
  }

  /** Another folder may have taken the place of this one. */
  forget(folder: string): void {
    const top = joinPath(this.#prefix, folder);
    if (!this.#scopes.has(top)) return;
    for (const path of this.#scopes.keys()) if (isWithin(path, top)) this.#scopes.delete(path);
  }

  /** `names` lists the folder, where the caller has done so already. */
  async scopeOf(folder: string, names?: ReadonlySet<string>): Promise<Scope> {
    const path = joinPath(this.#prefix, folder);
    return this.#scopes.get(path) ?? runLater(this.#scopeAt(path, names), new Run());
  }

  async judge(path: string, entry: Omit<Entry, "name">): Promise<Verdict> {
    return this.judgeIn(await this.scopeOf(folderOf(path)), path, entry);
  }

  /** As `judge`, in steps. */
  *verdictOn(path: string, entry: Omit<Entry, "name">): Steps<Verdict> {
    return this.judgeIn(yield* this.#scopeAt(joinPath(this.#prefix, folderOf(path))), path, entry);
  }

  judgeIn(scope: Scope, path: string, entry: Omit<Entry, "name">): Verdict {
    for (const rule of this.#ownPlaces) if (isWithin(path, rule.pattern)) return { excludedBy: { rule } };
    return judge(scope, { name: baseName(path), isFolder: entry.isFolder, committed: entry.committed });
  }

  *#scopeAt(path: string, names?: ReadonlySet<string>): Steps<Scope> {
    const known = this.#scopes.get(path);
    if (known) return known;
    let scope: Scope = { path, verdict: {}, isOut: false, git: [], ai: [] };
    if (path !== "") {
      const parent = yield* this.#scopeAt(folderOf(path));
      const entry = { name: baseName(path), isFolder: true };
      // A commit may have files here that the index no longer has, so git's rules are left to each entry.
      const verdict = judge(parent, { ...entry, committed: true });
      scope = { ...parent, path, verdict, isOut: judge(parent, entry).excludedBy !== undefined };
    }
    this.#scopes.set(path, yield* this.#enter(scope, names));
    return scope;
  }

  /** Adds the folder's own rules to those it inherits. */
  *#enter(scope: Scope, names: ReadonlySet<string> | undefined): Steps<Scope> {
    const folder = join(this.#top, scope.path);
    const isTop = isWithin(this.#prefix, scope.path);
    const has = (name: string): boolean =>
      isTop ? this.#sources.exists(join(folder, name)) : (names?.has(name) ?? existsSync(join(folder, name)));
    if (scope.path === this.#prefix) this.#enterRoot(scope);
    if (has(".git") && !scope.isOut) yield* this.#enterRepository(scope);
    if (this.options.useGitignore && has(".gitignore")) {
      scope.git = [...scope.git, this.#read(join(folder, ".gitignore"), ".gitignore", scope)];
    }
    if (this.options.useAiIgnore && has(".aiignore")) {
      const list = this.#read(join(folder, ".aiignore"), ".aiignore", scope);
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

  *#readRepository(top: string): Steps<KnownRepository> {
    const folder = join(this.#top, top);
    const known: KnownRepository = { stamp: indexStamp(folder), repository: undefined };
    try {
      known.repository = yield* readRepository(folder, top === "" ? this.root : folder);
    } catch (error) {
      if (!(error instanceof RepobriefError)) throw error;
      this.warnings.add(`${folder} is read as a plain folder, with its .gitignore files: ${error.message}.`);
    }
    this.#repositories.set(top, known);
    return known;
  }

  *#enterRepository(scope: Scope): Steps<void> {
    const { repository } = this.#repositories.get(scope.path) ?? (yield* this.#readRepository(scope.path));
    if (!repository) return;
    scope.repository = { ...repository, top: scope.path };
    scope.verdict = { ...scope.verdict, untrackedExcludedBy: undefined };
    const files = this.options.useGitignore ? scope.repository.excludeFiles : [];
    scope.git = files.map((file) => this.#read(file, "excludes", scope));
  }

  #read(file: string, kind: RuleFileKind, scope: Scope): RuleList {
    const isOurs = toWorkspacePath(this.#top, file) !== undefined;
    const source = isOurs ? relative(this.root, file).split(sep).join("/") : file;
    const ignoreCase = scope.repository?.ignoreCase ?? USUALLY_IGNORES_CASE;
    // Events tell of the .gitignore files below the root, which may be hundreds.
    if (kind !== ".gitignore" || isWithin(this.#prefix, scope.path))
      this.#sources.noteText(file, followsLink(kind));
    return readRuleFile(file, kind, { source, base: scope.path, ignoreCase }, (message) =>
      this.warnings.add(message),
    );
  }
}

/** Without git there is no top, but a folder's .aiignore must hold for a root below it. */
function outermostWithRules(folder: string): string | undefined {
  const above = dirname(folder) === folder ? undefined : outermostWithRules(dirname(folder));
  return above ?? (existsSync(join(folder, ".aiignore")) ? folder : undefined);
}
