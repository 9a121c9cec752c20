import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { getOrCreate } from "../core/collections.js";
import { findPath } from "../core/lists.js";
import { baseName, folderOf } from "../core/paths.js";
import { sha256 } from "../core/sha256.js";
import type { Steps } from "../core/steps.js";
import { ifReadable } from "./file-bytes.js";
import { blobHash } from "./git/blob-ids.js";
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

/** The two sides of a diff. Each is a commit's id or `STAGED`, and is absent for the working tree and for nothing. */
export interface Revisions {
  before?: string;
  after?: string;
}

/** A list of changes, divided. */
export interface GatedChanges {
  /** These may be named. */
  allowed: PathChange[];
  /** For each of the others, the rule file or list that hides it. */
  sources: string[];
  /** The paths among `allowed` that are one end of a move whose other end is hidden. No line of them may be shown. */
  moved: Set<string>;
  warnings: string[];
}

/** How many hidden files are compared with what is gone: the newest, and those with the name of such a file. */
const MAX_COMPARED = { newest: 200, sameName: 2000 };

/**
 * The one check on all that is read from git: a revision's files, diffs and commit messages. Content passes only if
 * today's rules allow its path, the rules of the revision that holds it do too, and it has not been moved to or
 * from a path that is hidden. A gate remembers what it has seen on disk, so make one for each request.
 */
export class Gate {
  /** Set once a verdict has depended on whether a file is on disk, which no stamp of the rules covers. */
  hasAskedDisk = false;
  /** About the revisions' own rules. */
  readonly warnings = new Set<string>();
  readonly #revisions = new Map<string, RevisionRules>();
  readonly #listings = new Map<string, ReadonlySet<string>>();
  #hidden: HiddenFile[] | undefined;

  /** `tree` is a current scan under the same rules. It only saves reading folders. */
  constructor(
    readonly rules: Rules,
    readonly tree?: WorkingTree,
  ) {}

  /** On an entry of a revision, or without one of the working tree. `isDeleted` says that a later revision lacks it. */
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
    // A file that git no longer tracks may have been taken out to be ignored. One that was added by force was not.
    if (excludedBy && isGitRule(excludedBy) && !isDeleted && (yield* own.isForced(path, isFolder))) {
      this.hasAskedDisk = true;
      if (!this.#isOnDisk(path)) verdict = yield* this.rules.verdictOn(path, { isFolder, committed: true });
    }
    const then =
      verdict.excludedBy && !isForSize(verdict.excludedBy) ? verdict : yield* own.verdictOn(path, isFolder);
    return then.excludedBy ? then : verdict;
  }

  /** The paths of those versions that have since been moved to where today's rules hide them. */
  *movedOutOfSight(versions: readonly Version[]): Steps<Set<string>> {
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
    const packs = ifReadable(() => statSync(join(gitFoldersOf(top).common, "objects", "pack")).mtimeMs);
    const alike = new Set(yield* this.#stored("moved", [gone, hidden, packs], findMoved(root, gone, hidden)));

    // A path that nobody has deleted is only on another branch. A submodule's history is not asked.
    const unsure = gone.flatMap(({ path, repository }) =>
      alike.has(path) && !repository && index.rowOf(path) < 0 ? path : [],
    );
    if (unsure.length === 0) return alike;
    const [refs, ask] = [refsStamp(top), neverDeleted(root, unsure)];
    for (const path of yield* refs ? this.#stored("undeleted", [unsure, refs, indexStamp(top)], ask) : ask)
      alike.delete(path);
    return alike;
  }

  /** A change is hidden if either of its versions is. `head` is the last of the commits that made the changes. */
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
    // All empty files have one id.
    arrivals.delete(blobHash(0, revisions.before ?? "").digest("hex"));
    const deleted = deletedIn(allowed);
    const passing = head && deleted.length > 0 ? yield* this.#hiddenOnTheWay(revisions, head) : [];
    // An untracked file has no id, and is among the hidden files on disk.
    const tracked = versionsOf(hidden, "after").filter(({ objectId }) => objectId);
    const moved = [
      ...(yield* this.movedOutOfSight([...versionsOf(allowed, "before"), ...versionsOf(allowed, "after")])),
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

  /** Whether the message of a commit with these changes may be shown, which takes one change that is not private. */
  *passesMessage(changes: readonly PathChange[], revisions: Revisions): Steps<boolean> {
    // Most commits are decided by their first file, without a look for moves.
    for (const change of changes) {
      const exclusion = yield* this.#exclusionOf(change, revisions);
      if (exclusion ? isForSize(exclusion) : change.before && change.after && this.#isOnDisk(change.path))
        return true;
    }
    const { allowed, moved } = yield* this.passChanges(changes, revisions);
    return allowed.some(({ path }) => !moved.has(path));
  }

  /** The private files that came and went after `revisions.before`, so that neither side of the diff has them. */
  *#hiddenOnTheWay(revisions: Revisions, head: string): Steps<Version[]> {
    const [{ root }, since] = [this.rules, revisions.before];
    if (!since) return [];
    const deletions =
      since === head
        ? []
        : yield* this.#stored("deleted", [since, head], deletionsBetween(root, since, head));
    const hidden: PathChange[] = [];
    // The index may have lost one that the head still has.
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
      // A matched string would keep a whole listing alive.
      return { list: structuredClone(yield* ask) };
    }
    const stamp = sha256(JSON.stringify([name, inputs]));
    // The stamp's first digit picks one of a few places, since a request may ask about several lists.
    return (yield* this.rules.git.storedSteps(`${name}-${stamp[0]}`, stamp, wrapped())).list;
  }

  #isOnDisk(path: string): boolean {
    if (this.tree && findPath(this.tree.records, path)) return true;
    const folder = folderOf(path);
    const list = (): Set<string> => new Set(ifReadable(() => readdirSync(join(this.rules.root, folder))));
    return getOrCreate(this.#listings, folder, list).has(baseName(path));
  }
}

/** The built-in defaults leave out lock files and the like, which are no secret. */
function isForSize({ rule }: Exclusion): boolean {
  return rule.source === "built-in defaults";
}

/** Of a path that git tracks or tracked. What git ignores as a copy, such as a build's output, is not private. */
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
