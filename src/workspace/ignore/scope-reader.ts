import { dirname, join, sep } from "node:path";
import { WORKSPACE_SETTINGS_PATH } from "../../config/names.js";
import { required } from "../../core/collections.js";
import { GIT_FOLDER_ENTRIES } from "../../core/files.js";
import { baseName, folderOf, isWithin, joinPath, toWorkspacePath } from "../../core/paths.js";
import type { Steps } from "../../core/steps.js";
import { splitAtCommas } from "../../text/path-pattern.js";
import { RuleList } from "../../text/rule-list.js";
import { gitFoldersOf } from "../git/git-folder.js";
import { tracks } from "../git/repository.js";
import { defaultRules, sensitiveRules } from "./built-in.js";
import { PRIVACY_FILES } from "./file-names.js";
import type { Repositories } from "./repositories.js";
import { followsLink, type RuleFileKind, readRuleFile } from "./rule-files.js";
import { fromRoot, isPresent, type RuleLocation, type RuleSources } from "./rule-sources.js";
import { inRepository, NESTED_WORKTREE, type Scope, scopeBelow, topScope } from "./scope.js";

export interface RuleOptions {
  /**
   * `outside` keeps only the rule files that cannot have come with a clone: the user's
   * own, and those above the clone.
   */
  useGitignore: boolean | "outside";
  useAiIgnore: boolean | "outside";
  usePrivacyFiles: boolean;
  /** The user's patterns for files to include, whatever rule excludes them. */
  unignore: readonly string[];
  /**
   * The folders that repobrief writes to, by their labels. They are excluded if
   * they lie inside the workspace.
   */
  ownPlaces: Readonly<Record<string, string>>;
  /** A scan that finds more files than this fails. */
  maxFiles: number;
  /** If true, git is not started and every file counts as untracked. */
  isWithoutGit?: boolean;
}

/** The default for a folder without git, which would otherwise supply `core.ignoreCase`. */
const USUALLY_IGNORES_CASE = process.platform === "darwin" || process.platform === "win32";

/** A bare repository is excluded because its `config` may have a password in a remote's URL. */
const BARE_REPOSITORY = { rule: { source: "built-in defaults", pattern: "a bare repository" } };

/** Reads each folder's rule files into a `Scope`, and caches the scopes. Paths are relative to the top. */
export class ScopeReader {
  readonly #scopes = new Map<string, Scope>();

  constructor(
    private readonly location: RuleLocation,
    private readonly options: RuleOptions,
    private readonly sources: RuleSources,
    private readonly repositories: Repositories,
    private readonly warnings: Set<string>,
  ) {}

  cached(path: string): Scope | undefined {
    return this.#scopes.get(path);
  }

  /** Drops the scopes of a folder and of everything below it. */
  forget(folder: string): void {
    if (!this.#scopes.has(folder)) return;
    for (const path of this.#scopes.keys()) if (isWithin(path, folder)) this.#scopes.delete(path);
  }

  clear(): void {
    this.#scopes.clear();
  }

  /** Returns a folder's scope, reading it and those above it as needed. `names` is its listing, if known. */
  *scopeAt(path: string, names?: ReadonlySet<string>): Steps<Scope> {
    const known = this.#scopes.get(path);
    if (known) return known;
    const scope: Scope =
      path === "" ? topScope() : scopeBelow(yield* this.scopeAt(folderOf(path)), baseName(path));
    const entered = yield* this.#enter(scope, names);
    this.#scopes.set(path, entered);
    return entered;
  }

  /** Adds the folder's own rules to those it inherits. */
  *#enter(scope: Scope, names: ReadonlySet<string> | undefined): Steps<Scope> {
    const folder = join(this.location.top, scope.path);
    const isTop = isWithin(this.location.prefix, scope.path);
    const has = (name: string): boolean =>
      names && !isTop ? names.has(name) : this.sources.note("exists", join(folder, name), !isTop) !== "";
    if (scope.path === this.location.prefix) this.#enterRoot(scope);
    const read = (name: RuleFileKind): RuleList => this.#read(join(folder, name), name, scope);
    const isAboveGit = !isWithin(scope.path, this.location.gitTop);
    const uses = (option: boolean | "outside"): boolean => (option === "outside" ? isAboveGit : option);
    const mayBeCopy = !isTop && !scope.isExcluded && !scope.verdict.unignoredBy && has(".git");
    if (mayBeCopy && this.sources.note("worktree", folder, true)) {
      const excludedBy = NESTED_WORKTREE;
      return { ...scope, verdict: { excludedBy }, user: { lists: [], excludedBy }, isExcluded: true };
    }
    if (!isAboveGit) {
      if (has(".git") && (isTop || !scope.isExcluded)) yield* this.#enterRepository(scope);
      else if (!isTop && GIT_FOLDER_ENTRIES.every(has)) {
        scope.verdict = { ...scope.verdict, untrackedExcludedBy: BARE_REPOSITORY };
        scope.user = { lists: [], excludedBy: BARE_REPOSITORY };
      }
      if (uses(this.options.useGitignore) && has(".gitignore"))
        scope.git = [...scope.git, read(".gitignore")];
      if (has(".gitattributes")) scope.filters = [...(scope.filters ?? []), read(".gitattributes")];
    }
    const { useAiIgnore } = this.options;
    const usesAiIgnore = (): boolean =>
      uses(useAiIgnore) || (useAiIgnore === "outside" && this.#isAddedToClone(scope));
    const holds = (name: string): boolean => has(name) && !(isAboveGit && this.#isMainWorktree(folder));
    if (holds(".aiignore") && usesAiIgnore())
      scope.ai = [...scope.ai, { list: read(".aiignore"), mayInclude: !scope.isExcluded }];
    if (this.options.usePrivacyFiles)
      for (const name of PRIVACY_FILES) if (holds(name)) scope.privacy = [...scope.privacy, read(name)];
    return scope;
  }

  /** Whether the workspace's settings came with the repository, and this folder's `.aiignore` did not. */
  #isAddedToClone(scope: Scope): boolean {
    const { repository, path } = scope;
    if (!repository) return false;
    const isTracked = (file: string): boolean => tracks(repository, inRepository(scope, file));
    const hasSettings = repository.top === this.location.gitTop;
    return (
      !isTracked(joinPath(path, ".aiignore")) &&
      (!hasSettings || isTracked(joinPath(this.location.prefix, WORKSPACE_SETTINGS_PATH)))
    );
  }

  /**
   * A linked worktree has its own copy of the rules, and the main worktree's rules
   * may exclude it as a duplicate.
   */
  #isMainWorktree(folder: string): boolean {
    const { own, common } = gitFoldersOf(join(this.location.top, this.location.gitTop));
    return own !== common && dirname(common) === folder;
  }

  #enterRoot(scope: Scope): void {
    const lines = this.options.unignore
      .flatMap((each) =>
        each.includes(",") && !isPresent(join(this.location.root, each)) ? splitAtCommas(each) : each,
      )
      .map((pattern) => `!${pattern.replace(/^\.\//, "/")}`);
    const unignore = new RuleList(lines, {
      source: "unignore",
      base: scope.path,
      ignoreCase: false,
      isFile: false,
    });
    const topNames = this.location.top.split(sep).filter(Boolean).slice(-2).join("/");
    scope.own = { defaults: defaultRules(), sensitive: sensitiveRules(), unignore, topNames };
    // The user chose a folder that git ignores, such as a project inside a repository of dotfiles.
    if (scope.isExcluded && scope.verdict.excludedBy?.rank === undefined) {
      const lists = scope.user?.lists.filter((list) => !list.match(scope.path, true)) ?? [];
      Object.assign(scope, {
        verdict: {},
        isExcluded: false,
        git: lists,
        gitExcludedBy: undefined,
        user: { lists },
      });
    }
  }

  *#enterRepository(scope: Scope): Steps<void> {
    const { repository, fallback } = yield* this.repositories.load(scope.path);
    if (repository) {
      scope.repository = { ...repository, top: scope.path };
      scope.verdict = { ...scope.verdict, untrackedExcludedBy: undefined };
      Object.assign(scope, { git: [], gitExcludedBy: undefined, user: undefined, filters: [] });
    }
    const { excludeFiles, attributeFiles, ignoreCase } = required(repository ?? fallback, "git's settings");
    Object.assign(scope, { ignoreCase, macros: new Map() });
    const lists = (this.options.useGitignore ? excludeFiles : []).map((file) =>
      this.#read(file, "excludes", scope),
    );
    scope.git = [...scope.git, ...lists];
    scope.user = { ...scope.user, lists: [...(scope.user?.lists ?? []), ...lists] };
    const filters = attributeFiles.map((file) => this.#read(file, "attributes", scope));
    scope.localFilter = filters.pop();
    scope.filters = [...(scope.filters ?? []), ...filters];
  }

  #read(file: string, kind: RuleFileKind, scope: Scope): RuleList {
    const isOurs = toWorkspacePath(this.location.top, file) !== undefined;
    const source = isOurs ? fromRoot(this.location, file) : file;
    const { path: base, ignoreCase = USUALLY_IGNORES_CASE, macros } = scope;
    const isWatched = !followsLink(kind) && !isWithin(this.location.prefix, scope.path);
    this.sources.note(followsLink(kind) ? "bytes" : "bytesUnlessLink", file, isWatched);
    return readRuleFile(file, kind, { source, base, ignoreCase, macros }, (message) =>
      this.warnings.add(message),
    );
  }
}
