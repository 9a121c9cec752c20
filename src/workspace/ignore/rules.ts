import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { baseName, folderOf, isWithin, joinPath, toWorkspacePath } from "../../core/paths.js";
import { Run } from "../../core/run.js";
import { runLater, type Steps } from "../../core/steps.js";
import type { Rule } from "../../text/rule-list.js";
import { GitMemory } from "../git/git-memory.js";
import type { RepositoryVersion } from "../git/repository.js";
import { AI_RULE_FILES } from "./file-names.js";
import { Repositories } from "./repositories.js";
import { fromRoot, type RuleLocation, type RuleSource, RuleSources } from "./rule-sources.js";
import { type Entry, judge, type Scope, type Verdict } from "./scope.js";
import { type RuleOptions, ScopeReader } from "./scope-reader.js";

export type { RuleOptions };

/** What a later process needs to tell that the rules are unchanged, without reading them. */
export interface StoredRules {
  options: RuleOptions;
  sources: RuleSource[];
  repositories: [top: string, version: RepositoryVersion][];
  warnings: string[];
}

/** A workspace's current ignore rules, read folder by folder as they are needed. */
export class Rules {
  readonly warnings: Set<string>;
  readonly #location: RuleLocation;
  readonly #ownPlaces: Rule[] = [];
  readonly #scopes: ScopeReader;
  readonly #sources: RuleSources;
  readonly #repositories: Repositories;
  #isOutdated = false;

  constructor(
    readonly root: string,
    readonly options: RuleOptions,
    readonly git = new GitMemory(),
    stored?: StoredRules,
  ) {
    this.warnings = new Set(stored?.warnings);
    this.#sources = new RuleSources(stored?.sources);
    this.#location = this.#sources.locate(root);
    const context = { git, isWithoutGit: options.isWithoutGit, warnings: this.warnings };
    this.#repositories = new Repositories(this.#location, context, stored?.repositories);
    this.#scopes = new ScopeReader(this.#location, options, this.#sources, this.#repositories, this.warnings);
    for (const [source, place] of Object.entries(options.ownPlaces)) {
      const pattern = toWorkspacePath(root, place);
      if (pattern) this.#ownPlaces.push({ source, pattern });
    }
  }

  get #needsReplacing(): boolean {
    return this.#isOutdated || this.#repositories.differFromStored;
  }

  follows(options: RuleOptions): boolean {
    return isDeepStrictEqual(this.options, options);
  }

  /** Returns undefined if a later process must not rely on these rules. */
  toStored(): StoredRules | undefined {
    if (this.#needsReplacing) return undefined;
    return {
      options: this.options,
      sources: this.#sources.all,
      repositories: this.#repositories.versions,
      warnings: [...this.warnings],
    };
  }

  /** The `.aiignore` and privacy files that have been read, relative to the root. */
  get aiRuleFiles(): string[] {
    return this.#sources.all
      .filter(({ lookup, path }) => lookup === "bytes" && AI_RULE_FILES.includes(basename(path)))
      .map(({ path }) => fromRoot(this.#location, path))
      .sort();
  }

  /** Makes the next `refresh` ask for new rules, in this process or a later one. */
  markOutdated(): void {
    this.#isOutdated = true;
  }

  haveSourcesChanged(): boolean {
    return this.#sources.haveChanged(false);
  }

  /** Whether newly read rules would be the same. This only checks the disk, and updates nothing. */
  areUnchanged(): boolean {
    return !this.haveSourcesChanged() && this.#repositories.areUnchanged();
  }

  /** A stamp that changes when `refresh` has loaded a new state of git's index or settings. */
  get gitStamp(): string {
    return this.#repositories.versions.map(([, version]) => version.stamp).join();
  }

  /**
   * Loads the changes in what git tracks, and returns the affected paths. Returns undefined if
   * more has changed, so that new rules are needed. `trustsEvents` means that a watcher saw no
   * change to a rule file below the root.
   */
  async refresh(trustsEvents: boolean): Promise<string[] | undefined> {
    if (this.#needsReplacing || this.#sources.haveChanged(trustsEvents)) return undefined;
    return this.#repositories.refresh(trustsEvents, () => this.#scopes.clear());
  }

  /** Drops a folder's rules, since another folder may have taken its place. */
  forget(folder: string): void {
    this.#scopes.forget(joinPath(this.#location.prefix, folder));
  }

  /** `names` is the folder's listing, if the caller already has it. */
  async scopeOf(folder: string, names?: ReadonlySet<string>): Promise<Scope> {
    const path = joinPath(this.#location.prefix, folder);
    return this.#scopes.cached(path) ?? runLater(this.#scopes.scopeAt(path, names), new Run());
  }

  async judge(path: string, entry: Omit<Entry, "name">): Promise<Verdict> {
    return this.judgeIn(await this.scopeOf(folderOf(path)), path, entry);
  }

  /** Like `judge`, in steps. */
  *verdictOn(path: string, entry: Omit<Entry, "name">): Steps<Verdict> {
    return this.judgeIn(
      yield* this.#scopes.scopeAt(joinPath(this.#location.prefix, folderOf(path))),
      path,
      entry,
    );
  }

  judgeIn(scope: Scope, path: string, entry: Omit<Entry, "name">): Verdict {
    for (const rule of this.#ownPlaces) if (isWithin(path, rule.pattern)) return { excludedBy: { rule } };
    return judge(scope, { name: baseName(path), isFolder: entry.isFolder, committed: entry.committed });
  }
}
