import { join, posix, win32 } from "node:path";
import { getOrCreate, required } from "../core/collections.js";
import type { PathVerdict, Skip } from "../core/files.js";
import { findPath, rangeBelow } from "../core/lists.js";
import { byPath, folderOf, isWithin, joinPath } from "../core/paths.js";
import { Run } from "../core/run.js";
import { runLater, type Steps } from "../core/steps.js";
import { plural } from "../text/wording.js";
import { contentOf, type FileRecord, type FileSet, skipsAmong } from "./file-set.js";
import { Gate } from "./gate.js";
import { BlobReader } from "./git/blob-reader.js";
import {
  type CommitEntry,
  type ListingRequest,
  listingKey,
  loadCommitListing,
} from "./git/commit-listing.js";
import type { Version } from "./git/moves.js";
import { STAGED } from "./git/revision-rules.js";
import { findCommit, isCheckedOut } from "./git/revisions.js";
import { explainVerdict } from "./ignore/explain.js";
import type { Rules } from "./ignore/rules.js";
import { isGitRule } from "./ignore/scope.js";
import type { WorkingTree } from "./working-tree.js";

/**
 * An entry, and the path of the submodule that holds its object. That path is empty for
 * the workspace's own repository.
 */
interface Located {
  path: string;
  entry: CommitEntry;
  repository: string;
}

/** A commit's entries after the rules were applied. */
interface Contents {
  rules: Rules;
  /** All entries sorted by path, including those that the rules exclude. */
  entries: Located[];
  records: FileRecord[];
  /** For each record, the file that holds its bytes, which differs for a symlink. */
  versions: Version[];
  skipped: Skip[];
}

const MAX_LINK_HOPS = 8;
const ENTRIES_PER_SLICE = 500;
/** A crafted tree can contain any names, including `.` and `..`. */
const INVALID_PATH = /(^|\/)\.{0,2}(\/|$)/;

/** The files of a commit or of git's index that pass the gate, read from git's objects. */
export class CommitTree implements FileSet {
  readonly #readers = new Map<string, BlobReader>();
  #hasSubmodules = false;

  private constructor(
    private contents: Contents,
    private readonly gate: Gate,
    private readonly revision: string,
    /** For staged files this is the commit that they are based on, if any. */
    readonly commit: string | undefined,
  ) {}

  get rules(): Rules {
    return this.contents.rules;
  }

  /** The working tree under the same rules, if a scan was available. */
  get today(): WorkingTree | undefined {
    return this.gate.tree;
  }

  get root(): string {
    return this.rules.root;
  }

  get records(): readonly FileRecord[] {
    return this.contents.records;
  }

  get skipped(): readonly Skip[] {
    return this.contents.skipped;
  }

  static async load(
    rules: Rules,
    {
      commit,
      isStaged,
      only,
      today,
    }: { commit?: string; isStaged?: boolean; only?: readonly string[]; today?: WorkingTree },
    run: Run,
  ): Promise<CommitTree> {
    const source = { commit: isStaged ? undefined : commit, only };
    const key = listingKey({ folder: rules.root, ...source });
    const held = only ? undefined : rules.git.held<Contents>("commit", key);
    const last = held?.rules.follows(rules.options) && held.rules.areUnchanged() ? held : undefined;
    for (const warning of last?.rules.warnings ?? []) rules.warnings.add(warning);
    const [contents, gate] = [
      last ?? { rules, entries: [], records: [], versions: [], skipped: [] },
      new Gate(rules, today),
    ];
    const tree = new CommitTree(contents, gate, source.commit ?? STAGED, commit);
    try {
      if (!last) {
        await tree.#collect("", source, run);
        if (tree.#hasSubmodules) contents.entries.sort(byPath);
        await runLater(tree.#applyRules(), run);
        contents.skipped = [...contents.skipped, ...skipsAmong(contents.records)].sort(byPath);
        // A tree with submodules is not cached, because no stamp shows whether a submodule has its commit.
        if (!only && !tree.#hasSubmodules && !gate.hasAskedDisk && gate.warnings.size === 0)
          rules.git.hold("commit", key, contents);
      }
      await runLater(tree.#leaveOutMoved(), run);
    } catch (error) {
      tree.close();
      throw error;
    }
    return tree;
  }

  read({ path }: FileRecord): Promise<Buffer> {
    const { repository, entry } = this.#follow(
      required(findPath(this.contents.entries, path), path),
    ) as Located;
    return this.#readerIn(join(this.root, repository)).read(entry.objectId);
  }

  async explain(path: string): Promise<PathVerdict> {
    const isFolder = !findPath(this.contents.entries, path);
    if (isFolder && !this.#hasFolder(path)) {
      return { path, status: "missing", reason: `does not exist in commit ${this.commit?.slice(0, 12)}` };
    }
    return explainVerdict(
      path,
      await runLater(this.gate.verdictOn(path, { revision: this.revision, isFolder }), new Run()),
    );
  }

  close(): void {
    for (const reader of this.#readers.values()) reader.close();
    this.#readers.clear();
  }

  async #collect(prefix: string, source: Pick<ListingRequest, "commit" | "only">, run: Run): Promise<void> {
    const { entries, skipped } = this.contents;
    const folder = join(this.root, prefix);
    const blobs = (): BlobReader => this.#readerIn(folder);
    for (const entry of await loadCommitListing({ folder, ...source, blobs }, this.rules.git, run)) {
      const path = joinPath(prefix, entry.path);
      if (entry.type === "submodule") this.#hasSubmodules = true;
      if (INVALID_PATH.test(path)) skipped.push({ path, reason: "invalid path" });
      else if (entry.type === "submodule" && (await this.#hasCommit(path, entry.objectId, run)))
        await this.#collect(path, { commit: entry.objectId }, run);
      // A crafted tree may contain a name twice. The last entry wins.
      else
        entries[entries.length - Number(entries.at(-1)?.path === path)] = { path, entry, repository: prefix };
    }
  }

  async #hasCommit(submodule: string, commit: string, run: Run): Promise<boolean> {
    const folder = join(this.root, submodule);
    return isCheckedOut(folder) && (await runLater(findCommit(folder, commit), run)) !== undefined;
  }

  *#applyRules(): Steps<void> {
    const [{ gate, revision }, { rules, entries, records, versions, skipped }] = [this, this.contents];
    let untracked = 0;
    for (const [at, located] of entries.entries()) {
      if (at % ENTRIES_PER_SLICE === 0) yield;
      const { path } = located;
      const { excludedBy } = yield* gate.verdictOn(path, {
        revision,
        isFolder: located.entry.type === "submodule",
      });
      if (excludedBy && isGitRule(excludedBy)) untracked++;
      if (excludedBy) continue;
      const source = this.#follow(located);
      if (typeof source === "string") skipped.push({ path, reason: source });
      else if (source.entry.type !== "file") skipped.push({ path, reason: "submodule not checked out" });
      else if (source !== located && (yield* gate.verdictOn(source.path, { revision })).excludedBy)
        skipped.push({ path, reason: "symlink to an ignored path" });
      else {
        const { objectId } = source.entry;
        records.push({ path, ...contentOf(source.entry) });
        versions.push({ path: source.path, objectId, repository: source.repository });
      }
    }
    for (const warning of gate.warnings) rules.warnings.add(warning);
    if (untracked > 0)
      rules.warnings.add(
        `Left out of ${revision.slice(0, 12)}: ${plural(untracked, "file")} that git now ignores. --no-gitignore brings them back.`,
      );
  }

  /** No stamp reveals a move, so this runs for every request. */
  *#leaveOutMoved(): Steps<void> {
    const { records, versions, skipped } = this.contents;
    const moved = yield* this.gate.movedToHiddenPaths(versions);
    if (moved.size === 0) return;
    const isMoved = (_: unknown, at: number): boolean => moved.has((versions[at] as Version).path);
    const skips = records
      .filter(isMoved)
      .map(({ path }) => ({ path, reason: "since moved to an ignored path" }));
    this.contents = {
      ...this.contents,
      records: records.filter((record, at) => !isMoved(record, at)),
      skipped: [...skipped.filter(({ path }) => !findPath(skips, path)), ...skips].sort(byPath),
    };
  }

  #hasFolder(path: string): boolean {
    const [start, end] = rangeBelow(this.contents.entries, path);
    return path === "" || end > start;
  }

  /** Follows symlinks to the final entry, or returns the reason why there is none. */
  #follow(start: Located): Located | string {
    let located = start;
    for (let hops = 0; located.entry.type === "link"; hops++) {
      const target = posix.join(folderOf(located.path), located.entry.target).replace(/\/$/, "");
      // The Windows rule is used because it recognises both `/etc` and `C:/Users`.
      if (win32.isAbsolute(located.entry.target) || isWithin(target, ".."))
        return "symlink that leaves the workspace";
      const next = findPath(this.contents.entries, target);
      if (!next && (target === "." || this.#hasFolder(target))) return "symlink to a folder";
      if (!next || hops === MAX_LINK_HOPS) return "broken symlink";
      located = next;
    }
    return located;
  }

  #readerIn(folder: string): BlobReader {
    return getOrCreate(this.#readers, folder, () => new BlobReader(folder));
  }
}
