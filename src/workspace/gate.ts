import { readdirSync } from "node:fs";
import { join } from "node:path";
import { getOrCreate } from "../core/collections.js";
import { findPath } from "../core/lists.js";
import { baseName, folderOf } from "../core/paths.js";
import { sha256 } from "../core/sha256.js";
import type { Steps } from "../core/steps.js";
import { blobHash } from "./git/blob-ids.js";
import type { PathChange } from "./git/diff/changed-paths.js";
import { findTop } from "./git/git-folder.js";
import { GitIndex } from "./git/git-index.js";
import { SUBMODULE } from "./git/modes.js";
import { findMoved, type Version } from "./git/moves.js";
import { RevisionRules } from "./git/revision-rules.js";
import { type HiddenFile, ifReadable, listHiddenFiles } from "./hidden-files.js";
import { defaultRules } from "./ignore/built-in.js";
import type { Rules } from "./ignore/rules.js";
import { isGitRule, type Verdict } from "./ignore/scope.js";
import type { WorkingTree } from "./working-tree.js";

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
    const then = verdict.excludedBy ? verdict : yield* own.verdictOn(path, isFolder);
    return then.excludedBy ? then : verdict;
  }

  /** The paths of those versions that have since been moved to where today's rules hide them. */
  *movedOutOfSight(versions: readonly Version[]): Steps<Set<string>> {
    const { root, git } = this.rules;
    const absent = versions.filter(({ path }) => !this.#isOnDisk(path));
    if (absent.length === 0) return new Set();
    const sparse = new Set((yield* GitIndex.load(findTop(root) ?? root, root, git)).columns.sparse);
    const gone = absent.filter(({ path }) => !sparse.has(path));
    if (gone.length === 0) return new Set();
    this.#hidden ??= yield* listHiddenFiles(this.rules, this.tree);
    const names = new Set(gone.map(({ path }) => baseName(path)));
    const older = this.#hidden.slice(MAX_COMPARED.newest).filter(({ path }) => names.has(baseName(path)));
    const hidden = [...this.#hidden.slice(0, MAX_COMPARED.newest), ...older.slice(0, MAX_COMPARED.sameName)];
    if (hidden.length === 0) return new Set();
    function* find(): Steps<{ paths: string[] }> {
      return { paths: yield* findMoved(root, gone, hidden) };
    }
    const stamp = sha256(JSON.stringify([gone, hidden]));
    // The stamp's first digit picks one of a few places, since a request may ask about several lists.
    return new Set((yield* git.storedSteps(`moved-${stamp[0]}`, stamp, find())).paths);
  }

  /** A change is hidden if either of its versions is. */
  *passChanges(changes: Iterable<PathChange>, revisions: Revisions): Steps<GatedChanges> {
    const [allowed, hidden, sources]: [PathChange[], PathChange[], string[]] = [[], [], []];
    const defaults = defaultRules();
    for (const change of changes) {
      const source = yield* this.#sourceAgainst(change, revisions);
      if (source === undefined) allowed.push(change);
      else if (!change.isConverted) sources.push(source);
      // A lock file is left out for its size, and is not private.
      if (source !== undefined && !defaults.match(change.path, false)) hidden.push(change);
    }
    const { root } = this.rules;
    const arrivals = new Set(hidden.flatMap(({ before, after }) => (after && !before ? after.objectId : [])));
    // All empty files have one id.
    arrivals.delete(blobHash(0, revisions.before ?? "").digest("hex"));
    const moved = [
      ...(yield* this.movedOutOfSight([...versionsOf(allowed, "before"), ...versionsOf(allowed, "after")])),
      // The working tree's hidden files have just been compared.
      ...(yield* findMoved(root, deletedIn(allowed), revisions.after ? versionsOf(hidden, "after") : [])),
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

  /** Whether the message of a commit with these changes may be shown, which takes one change that may be. */
  *passesMessage(changes: readonly PathChange[], revisions: Revisions): Steps<boolean> {
    // Most commits are decided by their first file, without a look for moves.
    for (const change of changes)
      if (
        change.before &&
        change.after &&
        this.#isOnDisk(change.path) &&
        !(yield* this.#sourceAgainst(change, revisions))
      )
        return true;
    const { allowed, moved } = yield* this.passChanges(changes, revisions);
    return allowed.some(({ path }) => !moved.has(path));
  }

  *#sourceAgainst({ path, before, after }: PathChange, revisions: Revisions): Steps<string | undefined> {
    const entry = {
      isFolder: (after ?? before ?? { mode: SUBMODULE }).mode === SUBMODULE,
      isDeleted: !after,
    };
    for (const revision of before ? [revisions.after, revisions.before] : [revisions.after]) {
      const { excludedBy } = yield* this.verdictOn(path, { ...entry, revision });
      if (excludedBy) return excludedBy.rule.source;
    }
    return undefined;
  }

  #isOnDisk(path: string): boolean {
    if (this.tree && findPath(this.tree.records, path)) return true;
    const folder = folderOf(path);
    const list = (): Set<string> => new Set(ifReadable(() => readdirSync(join(this.rules.root, folder))));
    return getOrCreate(this.#listings, folder, list).has(baseName(path));
  }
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
