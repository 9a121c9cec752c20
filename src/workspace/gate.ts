import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { getOrCreate } from "../core/collections.js";
import { unlessSystemError } from "../core/errors.js";
import { findPath } from "../core/lists.js";
import { baseName, folderOf } from "../core/paths.js";
import { sha256 } from "../core/sha256.js";
import type { Steps } from "../core/steps.js";
import { blobHash } from "./git/blobs.js";
import type { PathChange } from "./git/diff/changed-paths.js";
import { findTop, gitFoldersOf, indexStamp, refsStamp } from "./git/git-folder.js";
import { GitIndex } from "./git/git-index.js";
import { SUBMODULE } from "./git/modes.js";
import { findMoved, type Version } from "./git/moves.js";
import { deletionsBetween, neverDeleted, stagedDeletions } from "./git/path-history.js";
import { RevisionRules } from "./git/revision-rules.js";
import { type HiddenFile, hidesCopies, listHiddenFiles } from "./hidden-files.js";
import type { Rules } from "./ignore/rules.js";
import { isGitRule, type Verdict } from "./ignore/scope.js";
import type { WorkingTree } from "./working-tree.js";

type Exclusion = NonNullable<Verdict["excludedBy"]>;

/**
 * The two sides of a diff. Each is a commit id or `STAGED`, and is absent for the
 * working tree or an empty side.
 */
export interface Revisions {
  before?: string;
  after?: string;
}

/** A list of changes, split into those that may be shown and those that are hidden. */
export interface GatedChanges {
  /** The changes whose paths may be shown. */
  allowed: PathChange[];
  /** For each hidden change, the rule file or list that hides it. */
  sources: string[];
  /** The allowed paths that were moved to or from a hidden path. None of their lines may be shown. */
  moved: Set<string>;
  warnings: string[];
}

/**
 * How many hidden files are compared with deleted files: the newest, and those with the
 * same name as a deleted file.
 */
const MAX_COMPARED = { newest: 200, sameName: 2000 };

/**
 * The single check on everything that is read from git: a revision's files, diffs and commit messages.
 * Content passes only if both the current rules and its own revision's rules allow its path, and it was not
 * moved to or from a hidden path. A gate caches what it sees on disk, so create one per request.
 */
export class Gate {
  /** Set once a verdict has depended on whether a file is on disk, which no stamp of the rules covers. */
  hasAskedDisk = false;
  /** Warnings about the revisions' own rule files. */
  readonly warnings = new Set<string>();
  readonly #revisions = new Map<string, RevisionRules>();
  readonly #listings = new Map<string, ReadonlySet<string>>();
  #hidden: HiddenFile[] | undefined;

  /** `tree` is a current scan under the same rules. It is optional and only saves reading folders. */
  constructor(
    readonly rules: Rules,
    readonly tree?: WorkingTree,
  ) {}

  /**
   * Judges an entry of a revision, or of the working tree if no revision is given. `isDeleted` means that a
   * later revision lacks the entry.
   */
  *verdictOn(
    path: string,
    { revision, isFolder = false, isDeleted }: { revision?: string; isFolder?: boolean; isDeleted?: boolean },
  ): Steps<Verdict> {
    let verdict = yield* this.rules.verdictOn(path, { isFolder });
    if (revision === undefined || verdict.unignoredBy) return verdict;
    const own = getOrCreate(
      this.#revisions,
      revision,
      () => new RevisionRules(this.rules, revision, this.warnings),
    );
    const { excludedBy } = verdict;
    // A file that git no longer tracks may have been removed in order to hide it,
    // unless it was once added by force.
    if (excludedBy && isGitRule(excludedBy) && !isDeleted && (yield* own.isForced(path, isFolder))) {
      this.hasAskedDisk = true;
      if (!this.#isOnDisk(path)) verdict = yield* this.rules.verdictOn(path, { isFolder, committed: true });
    }
    const then =
      verdict.excludedBy && !isForSize(verdict.excludedBy) ? verdict : yield* own.verdictOn(path, isFolder);
    return then.excludedBy ? then : verdict;
  }

  /** Returns the paths of the versions that have since been moved to a path that the current rules hide. */
  *movedToHiddenPaths(versions: readonly Version[]): Steps<Set<string>> {
    const { root, git } = this.rules;
    const absent = versions.filter(({ path }) => !this.#isOnDisk(path));
    if (absent.length === 0) return new Set();
    const top = findTop(root) ?? root;
    const index = yield* GitIndex.load(top, root, git);
    const sparse = new Set(index.columns.sparse);
    const gone = absent.filter(({ path }) => !sparse.has(path));
    if (gone.length === 0) return new Set();
    this.#hidden ??= (yield* listHiddenFiles(this.rules, this.tree)).filter(({ isCopy }) => !isCopy);
    const names = new Set(gone.map(({ path }) => baseName(path)));
    const older = this.#hidden.slice(MAX_COMPARED.newest).filter(({ path }) => names.has(baseName(path)));
    const hidden = [...this.#hidden.slice(0, MAX_COMPARED.newest), ...older.slice(0, MAX_COMPARED.sameName)];
    if (hidden.length === 0) return new Set();
    // A partial clone may since have fetched a version that could not be compared.
    const packs = unlessSystemError(
      () => statSync(join(gitFoldersOf(top).common, "objects", "pack")).mtimeMs,
    );
    const alike = new Set(yield* this.#stored("moved", [gone, hidden, packs], findMoved(root, gone, hidden)));

    // A path that was never deleted is merely on another branch. Submodule history is not checked.
    const unsure = gone.flatMap(({ path, repository }) =>
      alike.has(path) && !repository && index.rowOf(path) < 0 ? path : [],
    );
    if (unsure.length === 0) return alike;
    const [refs, ask] = [refsStamp(top), neverDeleted(root, unsure)];
    for (const path of yield* refs ? this.#stored("undeleted", [unsure, refs, indexStamp(top)], ask) : ask)
      alike.delete(path);
    return alike;
  }

  /**
   * Filters changes, hiding each whose old or new version is hidden. `head` is
   * the last commit of the changes.
   */
  *passChanges(changes: Iterable<PathChange>, revisions: Revisions, head?: string): Steps<GatedChanges> {
    const [allowed, hidden, sources]: [PathChange[], PathChange[], string[]] = [[], [], []];
    for (const change of changes) {
      const exclusion = yield* this.#exclusionOf(change, revisions);
      if (!exclusion) allowed.push(change);
      else if (!change.isConverted) sources.push(exclusion.rule.source);
      if (isPrivate(exclusion)) hidden.push(change);
    }
    const { root } = this.rules;
    const arrivals = new Set(hidden.flatMap(({ before, after }) => (after && !before ? after.objectId : [])));
    // All empty files share one id, so it is no evidence of a move.
    arrivals.delete(blobHash(0, revisions.before ?? "").digest("hex"));
    const deleted = deletedIn(allowed);
    const passing = head && deleted.length > 0 ? yield* this.#hiddenInBetween(revisions, head) : [];
    // An untracked file has no id, and is among the hidden files on disk.
    const tracked = versionsOf(hidden, "after").filter(({ objectId }) => objectId);
    const moved = [
      ...(yield* this.movedToHiddenPaths([
        ...versionsOf(allowed, "before"),
        ...versionsOf(allowed, "after"),
      ])),
      ...(yield* findMoved(root, deleted, [...tracked, ...passing])),
      ...(yield* findMoved(
        root,
        versionsOf(
          allowed.filter(({ before }) => !before),
          "after",
        ),
        deletedIn(hidden),
      )),
      // Another file may have taken the place of one that was moved.
      ...versionsOf(allowed, "before").flatMap(({ path, objectId = "" }) =>
        arrivals.has(objectId) ? path : [],
      ),
    ];
    return { allowed, sources, moved: new Set(moved), warnings: [...this.warnings] };
  }

  /** Whether a commit's message may be shown, which requires at least one change that is not private. */
  *passesMessage(changes: readonly PathChange[], revisions: Revisions): Steps<boolean> {
    // Most commits are decided by their first file, without searching for moves.
    for (const change of changes) {
      const exclusion = yield* this.#exclusionOf(change, revisions);
      if (exclusion ? isForSize(exclusion) : change.before && change.after && this.#isOnDisk(change.path))
        return true;
    }
    const { allowed, moved } = yield* this.passChanges(changes, revisions);
    return allowed.some(({ path }) => !moved.has(path));
  }

  /**
   * Finds the private files that were added and deleted after `revisions.before`, so that
   * neither side of the diff has them.
   */
  *#hiddenInBetween(revisions: Revisions, head: string): Steps<Version[]> {
    const [{ root }, since] = [this.rules, revisions.before];
    if (!since) return [];
    const deletions =
      since === head
        ? []
        : yield* this.#stored("deleted", [since, head], deletionsBetween(root, since, head));
    const hidden: PathChange[] = [];
    // A deletion may also be staged but not yet committed.
    const staged = revisions.after === head || since === head ? [] : yield* stagedDeletions(root, head);
    for (const change of [...deletions, ...staged])
      if (isPrivate(yield* this.#exclusionOf(change, revisions))) hidden.push(change);
    return deletedIn(hidden);
  }

  *#exclusionOf({ path, before, after }: PathChange, revisions: Revisions): Steps<Exclusion | undefined> {
    const entry = {
      isFolder: (after ?? before ?? { mode: SUBMODULE }).mode === SUBMODULE,
      isDeleted: !after,
    };
    let found: Exclusion | undefined;
    for (const revision of before ? [revisions.after, revisions.before] : [revisions.after]) {
      found = (yield* this.verdictOn(path, { ...entry, revision })).excludedBy ?? found;
      if (found && !isForSize(found)) break;
    }
    return found;
  }

  /** Runs `ask` only if no answer is stored for these `inputs`. */
  *#stored<T>(name: string, inputs: unknown, ask: Steps<T[]>): Steps<T[]> {
    function* wrapped(): Steps<{ list: T[] }> {
      // The result is cloned, since a matched substring would keep a whole listing in memory.
      return { list: structuredClone(yield* ask) };
    }
    const stamp = sha256(JSON.stringify([name, inputs]));
    // The stamp's first digit selects one of a few cache slots, since a request may ask about several lists.
    return (yield* this.rules.git.storedSteps(`${name}-${stamp[0]}`, stamp, wrapped())).list;
  }

  #isOnDisk(path: string): boolean {
    if (this.tree && findPath(this.tree.records, path)) return true;
    const folder = folderOf(path);
    const list = (): Set<string> =>
      new Set(unlessSystemError(() => readdirSync(join(this.rules.root, folder))));
    return getOrCreate(this.#listings, folder, list).has(baseName(path));
  }
}

/** The built-in defaults exclude files such as lock files for their size, and not for privacy. */
function isForSize({ rule }: Exclusion): boolean {
  return rule.source === "built-in defaults";
}

/**
 * Whether an exclusion of a path that git tracks or tracked is for privacy. Ignored copies, such as
 * build output, are not private.
 */
function isPrivate(exclusion: Exclusion | undefined): boolean {
  return !!exclusion && !isForSize(exclusion) && !(isGitRule(exclusion) && hidesCopies(exclusion.rule));
}

function deletedIn(changes: readonly PathChange[]): Version[] {
  return versionsOf(
    changes.filter(({ after }) => !after),
    "before",
  );
}

function versionsOf(changes: readonly PathChange[], name: "before" | "after"): Version[] {
  return changes.flatMap(({ path, [name]: side }) =>
    side && side.mode !== SUBMODULE ? { ...side, path } : [],
  );
}
