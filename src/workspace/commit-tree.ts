import { existsSync, realpathSync } from "node:fs";
import { join, posix, win32 } from "node:path";
import { getOrCreate, required } from "../core/collections.js";
import type { PathVerdict, Skip } from "../core/files.js";
import { findPath, rangeBelow } from "../core/lists.js";
import { byPath, folderOf, isWithin, joinPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { runLater } from "../core/steps.js";
import { type FileRecord, type FileSet, skipsAmong } from "./file-set.js";
import { BlobReader } from "./git/blob-reader.js";
import {
  type CommitEntry,
  type ListingRequest,
  listingKey,
  loadCommitListing,
} from "./git/commit-listing.js";
import { findCommit } from "./git/revisions.js";
import { explainVerdict } from "./ignore/explain.js";
import type { Rules } from "./ignore/rules.js";
import type { Scope } from "./ignore/scope.js";

/** An entry, and the folder of the repository or submodule that holds its object. */
interface Located {
  path: string;
  entry: CommitEntry;
  folder: string;
}

/** A commit's entries after the rules were applied. */
interface Contents {
  rules: Rules;
  /** Sorted by path, with those that the rules exclude. */
  entries: Located[];
  records: FileRecord[];
  skipped: Skip[];
}

const MAX_LINK_HOPS = 8;
const ENTRIES_PER_SLICE = 500;
/** Git stores whatever names a crafted tree has. */
const INVALID_PATH = /(^|\/)\.{0,2}(\/|$)/;

/** A commit's files, or the staged ones, under today's ignore rules, read from git's objects. */
export class CommitTree implements FileSet {
  readonly #readers = new Map<string, BlobReader>();
  #hasSubmodules = false;

  private constructor(
    private readonly contents: Contents,
    /** For the staged files, the commit that they follow, if there is one. */
    readonly commit: string | undefined,
  ) {}

  get rules(): Rules {
    return this.contents.rules;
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
    { commit, isStaged, only }: { commit?: string; isStaged?: boolean; only?: readonly string[] },
    run: Run,
  ): Promise<CommitTree> {
    const source = { commit: isStaged ? undefined : commit, only };
    const key = listingKey({ folder: rules.root, ...source });
    const last = only ? undefined : rules.git.held<Contents>("commit", key);
    if (last?.rules.follows(rules.options) && last.rules.areUnchanged()) {
      for (const warning of last.rules.warnings) rules.warnings.add(warning);
      return new CommitTree(last, commit);
    }
    const contents: Contents = { rules, entries: [], records: [], skipped: [] };
    const tree = new CommitTree(contents, commit);
    try {
      await tree.#collect("", source, run);
      if (tree.#hasSubmodules) contents.entries.sort(byPath);
      await tree.#applyRules(run);
    } catch (error) {
      tree.close();
      throw error;
    }
    contents.skipped = [...contents.skipped, ...skipsAmong(contents.records)].sort(byPath);
    // No stamp says whether a submodule has its commit.
    if (!only && !tree.#hasSubmodules) rules.git.hold("commit", key, contents);
    return tree;
  }

  read({ path }: FileRecord): Promise<Buffer> {
    const { folder, entry } = this.#follow(required(findPath(this.contents.entries, path), path)) as Located;
    return this.#readerIn(folder).read(entry.objectId);
  }

  async explain(path: string): Promise<PathVerdict> {
    const isFolder = !findPath(this.contents.entries, path);
    if (isFolder && !this.#hasFolder(path)) {
      return { path, status: "missing", reason: `does not exist in commit ${this.commit?.slice(0, 12)}` };
    }
    return explainVerdict(path, await this.rules.judge(path, { isFolder, committed: true }));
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
      // A crafted tree may have one name twice, and the last counts.
      else entries[entries.length - Number(entries.at(-1)?.path === path)] = { path, entry, folder };
    }
  }

  async #hasCommit(submodule: string, commit: string, run: Run): Promise<boolean> {
    const folder = join(this.root, submodule);
    if (!existsSync(join(folder, ".git")) || realpathSync.native(folder) !== folder) return false;
    return (await runLater(findCommit(folder, commit), run)) !== undefined;
  }

  async #applyRules(run: Run): Promise<void> {
    const { rules, entries, records, skipped } = this.contents;
    let current: { folder: string; scope: Scope } | undefined;
    for (let at = 0; at < entries.length; at++) {
      if (at % ENTRIES_PER_SLICE === 0) await run.pause();
      const located = entries[at] as Located;
      const [{ path }, folder] = [located, folderOf(located.path)];
      if (current?.folder !== folder) current = { folder, scope: await rules.scopeOf(folder) };
      const isFolder = located.entry.type === "submodule";
      if (rules.judgeIn(current.scope, path, { isFolder, committed: true }).excludedBy) continue;
      const source = this.#follow(located);
      if (typeof source === "string") skipped.push({ path, reason: source });
      else if (source.entry.type !== "file") skipped.push({ path, reason: "submodule not checked out" });
      else if (
        source !== located &&
        (await rules.judge(source.path, { isFolder: false, committed: true })).excludedBy
      )
        skipped.push({ path, reason: "symlink to an ignored path" });
      else
        records.push({
          path,
          hash: source.entry.hash,
          size: source.entry.size,
          encoding: source.entry.encoding,
        });
    }
  }

  #hasFolder(path: string): boolean {
    const [start, end] = rangeBelow(this.contents.entries, path);
    return path === "" || end > start;
  }

  /** The entry at the end of any links, or why there is none. */
  #follow(start: Located): Located | string {
    let located = start;
    for (let hops = 0; located.entry.type === "link"; hops++) {
      const target = posix.join(folderOf(located.path), located.entry.target).replace(/\/$/, "");
      // By Windows' rule, since that takes in both `/etc` and `C:/Users`.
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
