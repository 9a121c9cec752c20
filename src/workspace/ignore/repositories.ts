import { join } from "node:path";
import { RepobriefError } from "../../core/errors.js";
import { isWithin, joinPath } from "../../core/paths.js";
import { Run } from "../../core/run.js";
import { runLater, type Steps } from "../../core/steps.js";
import type { GitMemory } from "../git/git-memory.js";
import {
  loadRepository,
  type Repository,
  type RepositoryVersion,
  repositoryStamp,
  retrackedBetween,
} from "../git/repository.js";
import type { RuleSettings } from "../git/settings.js";
import { readSettingsWithoutGit } from "../git/settings-without-git.js";
import type { RuleLocation } from "./rule-sources.js";

interface KnownRepository {
  version: RepositoryVersion;
  /**
   * This is undefined if git cannot read the repository, and in stored rules
   * until a folder's rules are needed.
   */
  repository?: Repository;
  /** Set instead of `repository` if git cannot read the repository. */
  fallback?: RuleSettings;
}

/** The git repositories that a workspace's rules depend on, and whether git's state has changed since. */
export class Repositories {
  /** True once a repository has turned out to differ from the version that was stored for it. */
  differFromStored = false;
  /** The repositories found so far, by the path of their top. */
  readonly #known = new Map<string, KnownRepository>();

  constructor(
    private readonly location: RuleLocation,
    private readonly context: { git: GitMemory; isWithoutGit?: boolean; warnings: Set<string> },
    stored: readonly [top: string, version: RepositoryVersion][] = [],
  ) {
    for (const [top, version] of stored) this.#known.set(top, { version });
  }

  get versions(): [top: string, version: RepositoryVersion][] {
    return Array.from(this.#known, ([top, { version }]) => [top, version]);
  }

  /** Whether git could read every repository, and none has changed. This does not run git. */
  areUnchanged(): boolean {
    return this.versions.every(
      ([top, version]) => version.digest !== undefined && this.#isCurrent(top, version),
    );
  }

  /** Returns the repository whose top is at this path, reading it on first use. */
  *load(top: string): Steps<KnownRepository> {
    const known = this.#known.get(top);
    if (known?.repository || known?.fallback) return known;
    const read = yield* this.#read(top);
    if (known && known.version.digest !== read.version.digest) this.differFromStored = true;
    return read;
  }

  /**
   * Reads the changed repositories again, calling `onReload` after each. Returns the workspace paths that
   * git has started or stopped tracking, or undefined if more than that has changed.
   */
  async refresh(trustsEvents: boolean, onReload: () => void): Promise<string[] | undefined> {
    const { prefix } = this.location;
    const paths: string[] = [];
    for (const [top, { version, repository: before }] of this.#known) {
      // No stamp covers every reason for which git may fail.
      if (version.digest === undefined && !trustsEvents) return undefined;
      if (this.#isCurrent(top, version)) continue;
      const { repository: after } = await runLater(this.#read(top), new Run());
      const isSame = after && after.version.digest === version.digest;
      const changed = isSame ? [] : before && after && retrackedBetween(before, after);
      if (!changed) return undefined;
      onReload();
      for (const path of changed.map((each) => joinPath(top, each))) {
        if (!isWithin(path, prefix) || path === prefix) return undefined;
        paths.push(prefix === "" ? path : path.slice(prefix.length + 1));
      }
    }
    return paths;
  }

  #isCurrent(top: string, { stamp, includedFiles }: RepositoryVersion): boolean {
    return repositoryStamp(join(this.location.top, top), includedFiles) === stamp;
  }

  *#read(top: string): Steps<KnownRepository> {
    const { git, isWithoutGit, warnings } = this.context;
    const folder = join(this.location.top, top);
    let known: KnownRepository | undefined;
    try {
      const listed = isWithin(this.location.prefix, top) ? this.location.root : folder;
      const repository = isWithoutGit ? undefined : yield* loadRepository(folder, listed, git);
      known = repository && { version: repository.version, repository };
    } catch (error) {
      if (!(error instanceof RepobriefError)) throw error;
      warnings.add(`${folder} is read as a plain folder, with git's ignore files: ${error.message}.`);
    }
    if (!known) {
      const { includedFiles, ...fallback } = readSettingsWithoutGit(folder);
      known = { version: { stamp: repositoryStamp(folder, includedFiles), includedFiles }, fallback };
    }
    this.#known.set(top, known);
    return known;
  }
}
