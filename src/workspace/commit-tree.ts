import { existsSync, realpathSync } from "node:fs";
import { join, posix, win32 } from "node:path";
import { getOrCreate, required } from "../core/collections.js";
import type { PathVerdict, Skip } from "../core/files.js";
import { byPath, folderOf, isWithin, joinPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { runLater } from "../core/steps.js";
import { type FileRecord, type FileSet, skipsAmong } from "./file-set.js";
import { BlobReader } from "./git/blob-reader.js";
import { findCommit } from "./git/revisions.js";
import {
  loadSnapshot,
  type SnapshotCache,
  type SnapshotEntry,
  type SnapshotRequest,
} from "./git/snapshot.js";
import { explainVerdict } from "./ignore/explain.js";
import type { Rules } from "./ignore/rules.js";

/** An entry, and the folder of the repository or submodule that holds its object. */
type Located = SnapshotEntry & { folder: string };

const MAX_LINK_HOPS = 8;

/** A commit's files, or the staged ones, under today's ignore rules, read from git's objects. */
export class CommitTree implements FileSet {
  readonly records: FileRecord[] = [];
  readonly skipped: Skip[] = [];
  readonly #entries = new Map<string, Located>();
  readonly #folders = new Set([""]);
  /** For each record, the entry with its bytes: its own, or that of its link's target. */
  readonly #sources = new Map<string, Located>();
  readonly #readers = new Map<string, BlobReader>();

  private constructor(
    readonly rules: Rules,
    /** For the staged files, the commit that they follow, if there is one. */
    readonly commit: string | undefined,
  ) {}

  get root(): string {
    return this.rules.root;
  }

  static async load(
    rules: Rules,
    { commit, isStaged, only }: { commit?: string; isStaged?: boolean; only?: readonly string[] },
    cache: SnapshotCache,
    run: Run,
  ): Promise<CommitTree> {
    const tree = new CommitTree(rules, commit);
    try {
      await tree.#collect("", { commit: isStaged ? undefined : commit, only }, cache, run);
      for (const entry of [...tree.#entries.values()].sort(byPath)) {
        await run.pause();
        if (await tree.#allows(entry)) await tree.#add(entry);
      }
    } catch (error) {
      tree.close();
      throw error;
    }
    for (const skip of skipsAmong(tree.records)) tree.skipped.push(skip);
    tree.skipped.sort(byPath);
    return tree;
  }

  read({ path }: FileRecord): Promise<Buffer> {
    const { folder, objectId } = required(this.#sources.get(path), path);
    return this.#readerIn(folder).read(objectId);
  }

  async explain(path: string): Promise<PathVerdict> {
    const isFolder = !this.#entries.has(path);
    if (isFolder && !this.#folders.has(path)) {
      return { path, status: "missing", reason: `does not exist in commit ${this.commit?.slice(0, 12)}` };
    }
    return explainVerdict(path, await this.rules.judge(path, { isFolder, committed: true }));
  }

  close(): void {
    for (const reader of this.#readers.values()) reader.close();
    this.#readers.clear();
  }

  async #collect(
    prefix: string,
    source: Pick<SnapshotRequest, "commit" | "only">,
    cache: SnapshotCache,
    run: Run,
  ): Promise<void> {
    const folder = join(this.rules.root, prefix);
    const blobs = (): BlobReader => this.#readerIn(folder);
    for (const entry of await loadSnapshot({ folder, ...source, blobs }, cache, run)) {
      const path = joinPath(prefix, entry.path);
      // Git stores whatever names a crafted tree has.
      if (/(^|\/)\.{0,2}(\/|$)/.test(path)) this.skipped.push({ path, reason: "invalid path" });
      else if (entry.type === "submodule" && (await this.#hasCommit(path, entry.objectId, run))) {
        await this.#collect(path, { commit: entry.objectId }, cache, run);
      } else {
        this.#entries.set(path, { ...entry, path, folder });
        for (let above = folderOf(path); !this.#folders.has(above); above = folderOf(above))
          this.#folders.add(above);
      }
    }
  }

  async #hasCommit(submodule: string, commit: string, run: Run): Promise<boolean> {
    const folder = join(this.rules.root, submodule);
    if (!existsSync(join(folder, ".git")) || realpathSync.native(folder) !== folder) return false;
    return (await runLater(findCommit(folder, commit), run)) !== undefined;
  }

  async #allows({ path, type }: Located): Promise<boolean> {
    return !(await this.rules.judge(path, { isFolder: type === "submodule", committed: true })).excludedBy;
  }

  async #add(entry: Located): Promise<void> {
    const { path } = entry;
    const source = this.#follow(entry);
    if (typeof source === "string") this.skipped.push({ path, reason: source });
    else if (source.type !== "file") this.skipped.push({ path, reason: "submodule not checked out" });
    else if (source !== entry && !(await this.#allows(source))) {
      this.skipped.push({ path, reason: "symlink to an ignored path" });
    } else {
      this.#sources.set(path, source);
      this.records.push({ path, hash: source.hash, size: source.size, encoding: source.encoding });
    }
  }

  /** The entry at the end of any links, or why there is none. */
  #follow(start: Located): Located | string {
    let entry = start;
    for (let hops = 0; entry.type === "link"; hops++) {
      const target = posix.join(folderOf(entry.path), entry.target).replace(/\/$/, "");
      // By Windows' rule, since that takes in both `/etc` and `C:/Users`.
      if (win32.isAbsolute(entry.target) || isWithin(target, ".."))
        return "symlink that leaves the workspace";
      const next = this.#entries.get(target);
      if (!next && (target === "." || this.#folders.has(target))) return "symlink to a folder";
      if (!next || hops === MAX_LINK_HOPS) return "broken symlink";
      entry = next;
    }
    return entry;
  }

  #readerIn(folder: string): BlobReader {
    return getOrCreate(this.#readers, folder, () => new BlobReader(folder));
  }
}
