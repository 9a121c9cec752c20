import { GIT_FOLDER_ENTRIES } from "../core/files.js";
import { findPath } from "../core/lists.js";
import { Mutex } from "../core/mutex.js";
import { baseName, folderOf } from "../core/paths.js";
import { Run } from "../core/run.js";
import type { FileRecord } from "./file-set.js";
import { FolderHashes } from "./folder-hashes.js";
import { findTop, gitFoldersOf } from "./git/git-folder.js";
import type { GitMemory } from "./git/git-memory.js";
import { RULE_FILES } from "./ignore/file-names.js";
import { type RuleOptions, Rules } from "./ignore/rules.js";
import { pollHardLinks, pollTree } from "./poll.js";
import { type ReadListener, scanWorkingTree } from "./scan.js";
import {
  packScan,
  type StatCache,
  type StoredHashes,
  unpackEntries,
  unpackFolderHashes,
} from "./stat-cache.js";
import { Watcher } from "./watcher.js";
import { type TreeRecord, WorkingTree } from "./working-tree.js";

interface WatchOptions {
  cookieFolder: string;
  /** Called when there may be something for `current` to find. */
  onHint(): void;
}

/** A change to one of these can bring in or shut out any number of files. */
const RULE_ENTRIES = new Set([...RULE_FILES, ".git", ...GIT_FOLDER_ENTRIES]);
/** Past this many, one scan of everything is quicker. */
const MAX_HINTS = 5000;
const STAT_CACHE = "stat-cache";
/** Storing this many files' rows costs about as much as a later process pays for one entry that is out of date. */
const ROWS_PER_STALE_ENTRY = 500;

/**
 * The working tree from one request to the next, and from one process to the next. It scans only where something
 * has happened, which it learns from a watcher's events or, failing those, from stamps.
 */
export class LiveTree {
  /** Why every request looks at every file, if that was not the plan. */
  watchProblem: string | undefined;
  #watcher: Watcher | undefined;
  #tree: WorkingTree | undefined;
  #hasReadCache = false;
  #makeFolderHashes = (): FolderHashes => new FolderHashes();
  #folderHashes: FolderHashes | undefined;
  /** How many entries of the stat cache are out of date. */
  #staleEntries = 0;
  #hints = new Set<string>();
  /** Paths whose stamps are not to be believed, with all below them. */
  #distrusted = new Set<string>();
  #needsWholeScan = false;
  readonly #mutex = new Mutex();
  /** The numbers of the last refresh that began, and of the last that ended well. */
  #begun = 0;
  #done = 0;

  constructor(
    private readonly root: string,
    private readonly git: GitMemory,
    private readonly watch?: WatchOptions,
  ) {
    this.#watcher =
      watch &&
      new Watcher(root, watch.cookieFolder, {
        hint: (path) => this.#hint(path),
        lostEvents: () => this.#hint(""),
        fail: (cause) => {
          [this.#watcher, this.watchProblem] = [undefined, cause];
          this.#hint("");
        },
      });
  }

  /** Undefined when nothing is watched. */
  get watchedFolders(): number | undefined {
    return this.#watcher?.folderCount;
  }

  /** The result has all that was saved before the call. */
  current(options: RuleOptions, run: Run, onRead?: ReadListener): Promise<WorkingTree> {
    const arrival = this.#begun;
    return this.#mutex.take(run.signal, async () => {
      // Requests that waited together need only one refresh.
      const isCovered = this.#done > arrival && this.#tree?.rules.follows(options);
      const tree = isCovered && this.#tree ? this.#tree : await this.#refresh(options, run, true, onRead);
      for (const warning of tree.warnings) run.warn(warning);
      return tree;
    });
  }

  /** The records of the last scan by any process, which may be out of date. */
  lastRecords(options: RuleOptions): readonly TreeRecord[] {
    return this.#lastTree(options)?.records ?? [];
  }

  /** The Merkle root of one state of this tree. */
  async rootHash(records: readonly FileRecord[], run: Run): Promise<string> {
    const before = this.#hashes.hashed;
    const root = await this.#hashes.rootOf(records, run);
    this.#noteStale(this.#hashes.hashed - before);
    return root;
  }

  /** Makes the next scan read these files and folders again, whatever their stamps say. */
  distrust(paths: Iterable<string>): void {
    for (const path of paths) {
      this.#distrusted.add(path);
      this.#hint(path);
    }
  }

  /** Looks for what the events have missed, without holding up requests. The next refresh applies it. */
  async reconcile(run: Run): Promise<void> {
    const tree = this.#tree;
    if (!tree || !this.#watcher) return;
    if (tree.rules.haveSourcesChanged()) this.#hint("");
    else for (const path of await this.#poll(tree, run)) this.#hint(path);
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  get #hashes(): FolderHashes {
    this.#folderHashes ??= this.#makeFolderHashes();
    return this.#folderHashes;
  }

  #hint(path: string): void {
    if (!/(^|\/)\.git\//.test(path)) {
      if (needsWholeScan(path) || this.#hints.size >= MAX_HINTS) this.#needsWholeScan = true;
      else this.#hints.add(path);
    }
    this.watch?.onHint();
  }

  #lastTree(options: RuleOptions): WorkingTree | undefined {
    const stored = this.#hasReadCache ? undefined : this.git.cache?.read<StatCache>(STAT_CACHE);
    this.#hasReadCache = true;
    if (!stored) return this.#tree;
    const entries = unpackEntries(stored);
    const { hashedFolders, folderHashes } = stored;
    this.#makeFolderHashes = hashesLoader(entries.records, { hashedFolders, folderHashes });
    if (!stored.rules) this.#needsWholeScan = true;
    this.#tree = new WorkingTree(
      new Rules(this.root, stored.rules?.options ?? options, this.git, stored.rules),
      entries,
    );
    this.#tree.storedId = stored.id;
    return this.#tree;
  }

  async #refresh(
    options: RuleOptions,
    run: Run,
    trustsEvents: boolean,
    onRead?: ReadListener,
  ): Promise<WorkingTree> {
    const number = ++this.#begun;
    const earlier = this.#lastTree(options);
    // Events tell only of what has happened since the first scan.
    const hasHeardAll = ((await this.#watcher?.flush()) ?? false) && this.#done > 0 && trustsEvents;
    const [hints, distrusted] = [this.#hints, this.#distrusted];
    const canReuse = earlier && !this.#needsWholeScan && earlier.rules.follows(options);
    [this.#hints, this.#distrusted, this.#needsWholeScan] = [new Set(), new Set(), false];
    try {
      const paths = canReuse ? await this.#pathsToScan(earlier, hints, hasHeardAll, run) : [""];
      const isWhole = paths.includes("");
      const rules = earlier && !isWhole ? earlier.rules : new Rules(this.root, options, this.git);
      if (isWhole || !hasHeardAll) this.#watchGit();
      const known = (path: string): TreeRecord | undefined =>
        isAtOrBelow(path, distrusted) ? undefined : findPath(earlier?.records ?? [], path);
      const onFolder = (folder: string): void => this.#watcher?.add(folder);
      // A small scan is finished even for a caller who has left, as giving up would cost a whole one.
      const scan = (): Promise<WorkingTree> =>
        scanWorkingTree(
          rules,
          { earlier, paths, known, onFolder, onRead },
          isWhole || !hasHeardAll ? run : new Run(),
        );
      const tree = await (this.#watcher?.scanning(paths, scan) ?? scan());
      [this.#tree, this.#done] = [tree, number];
      // A hint may name a folder of any size, and a distrusted row must not outlive this process.
      const isLarge =
        isWhole || distrusted.size > 0 || tree.entries.folders.length !== earlier?.entries.folders.length;
      this.#noteStale(isLarge ? Number.POSITIVE_INFINITY : paths.length);
      // A file's first name gets no event when it gains a second, so only a poll finds which file that is.
      const isNewlyLinked = hasHeardAll && !isWhole && earlier && hasNewHardLink(earlier, tree);
      return isNewlyLinked ? await this.#refresh(options, run, false) : tree;
    } catch (error) {
      this.#needsWholeScan = true;
      // The rules may have taken in a change that the tree has not.
      earlier?.rules.markOutdated();
      for (const path of distrusted) this.#distrusted.add(path);
      throw error;
    }
  }

  async #pathsToScan(
    tree: WorkingTree,
    hints: Set<string>,
    hasHeardAll: boolean,
    run: Run,
  ): Promise<string[]> {
    const { gitStamp } = tree.rules;
    const retracked = await tree.rules.refresh(hasHeardAll);
    if (!retracked) return [""];
    if (tree.rules.gitStamp !== gitStamp) this.#noteStale(Number.POSITIVE_INFINITY);
    const polled = hasHeardAll ? pollHardLinks(tree) : await this.#poll(tree, run);
    if (polled.length >= MAX_HINTS || polled.some(needsWholeScan)) return [""];
    return startsFor([...hints, ...polled, ...retracked], tree);
  }

  async #poll(tree: WorkingTree, run: Run): Promise<string[]> {
    const { paths, restamped } = await pollTree(tree, run, (folder) => this.#watcher?.add(folder));
    this.#noteStale(restamped);
    return paths;
  }

  /** An old stat cache is as correct as a new one, so it is written only when that saves more than it costs. */
  #noteStale(count: number): void {
    this.#staleEntries += count;
    if (count === 0 || this.#staleEntries * ROWS_PER_STALE_ENTRY < (this.#tree?.records.length ?? 0)) return;
    this.git.cache?.write(STAT_CACHE, () => {
      const { entries, rules } = this.#tree as WorkingTree;
      this.#staleEntries = 0;
      // During a refresh, the rules may be ahead of the tree.
      const stored = this.#mutex.isTaken ? undefined : rules.toStored();
      return packScan(entries, stored, this.#hashes.validFor(entries.records));
    });
  }

  #watchGit(): void {
    const top = this.#watcher && findTop(this.root);
    if (top) this.#watcher?.addGitFolder(gitFoldersOf(top).own);
  }
}

/** Most requests need no Merkle hash, so the stored ones are unpacked on first use. */
function hashesLoader(records: readonly FileRecord[], stored: StoredHashes): () => FolderHashes {
  return () => new FolderHashes(records, unpackFolderHashes(stored));
}

function hasNewHardLink({ entries: before }: WorkingTree, { entries: after }: WorkingTree): boolean {
  return (
    after.hardLinked !== before.hardLinked &&
    after.hardLinked.some(({ path }) => !findPath(before.hardLinked, path))
  );
}

function needsWholeScan(path: string): boolean {
  return path === "" || RULE_ENTRIES.has(baseName(path));
}

/** Where to scan for these hints: entries of folders that were listed, and none below another. */
function startsFor(hints: readonly string[], tree: WorkingTree): string[] {
  if (hints.length === 0) return [];
  const { records, folders, links, skipped } = tree.entries;
  // A link stands for its target, and may lead there through any folder or other link.
  const isPlainEdit = hints.every((path) => findPath(records, path) && !findPath(links, path));
  const targets = new Set(hints);
  const reached = links.filter(
    ({ path }) => !isPlainEdit || targets.has(findPath(records, path)?.target ?? ""),
  );
  const starts = new Set<string>();
  for (let path of [...hints, ...reached.map((link) => link.path)]) {
    while (path !== "" && (!findPath(folders, folderOf(path)) || findPath(skipped, folderOf(path))))
      path = folderOf(path);
    starts.add(path);
  }
  return [...starts].filter((path) => path === "" || !isAtOrBelow(folderOf(path), starts));
}

function isAtOrBelow(path: string, tops: ReadonlySet<string>): boolean {
  return tops.size > 0 && (tops.has(path) || (path !== "" && isAtOrBelow(folderOf(path), tops)));
}
