import { findPath, type Listed } from "../core/lists.js";
import { Mutex } from "../core/mutex.js";
import { baseName, folderOf } from "../core/paths.js";
import { Run } from "../core/run.js";
import { gitFoldersOf } from "./git/git-folder.js";
import { findTop } from "./git/repository.js";
import { type RuleOptions, Rules } from "./ignore/rules.js";
import { listFiles } from "./list-files.js";
import { type StampedRecord, scanWorkingTree } from "./scan.js";
import { Watcher } from "./watcher.js";
import type { WorkingTree } from "./working-tree.js";

interface WatchOptions {
  cookieFolder: string;
  /** Called when there may be something for `current` to find. */
  onHint(): void;
}

export interface TreeRequest {
  options: RuleOptions;
  /** The stat cache, for the first scan. */
  stored(run: Run): Promise<ReadonlyMap<string, StampedRecord>>;
  run: Run;
}

/** A change to one of these can bring in or shut out any number of files. */
const RULE_FILES = new Set([".gitignore", ".aiignore", ".git"]);
/** Past this many, one scan of everything is quicker. */
const MAX_HINTS = 5000;

/** The working tree from one request to the next. With a watcher it looks only where something has happened. */
export class LiveTree {
  /** Why every request scans everything, if that was not the plan. */
  watchProblem: string | undefined;
  #watcher: Watcher | undefined;
  #state: { tree: WorkingTree; rules: Rules } | undefined;
  #hints = new Set<string>();
  /** Paths whose stamps are not to be believed, with all below them. */
  #distrusted = new Set<string>();
  #isInDoubt = true;
  readonly #turns = new Mutex();
  /** The numbers of the last refresh that began, and of the last that ended well. */
  #begun = 0;
  #done = 0;

  constructor(
    private readonly root: string,
    private readonly watch?: WatchOptions,
  ) {
    this.#watcher =
      watch &&
      new Watcher(root, watch.cookieFolder, {
        hint: (path) => this.#hint(path),
        doubt: () => this.#hint(""),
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

  /** Has all that was saved before the call. */
  current(request: TreeRequest): Promise<WorkingTree> {
    const arrival = this.#begun;
    return this.#turns.take(request.run.signal, async () => {
      // Requests that waited together need only one refresh.
      const isCovered = this.#done > arrival && this.#state?.rules.follows(request.options);
      const { tree, rules } = isCovered && this.#state ? this.#state : await this.#refresh(request);
      for (const warning of rules.warnings) request.run.warn(warning);
      return tree;
    });
  }

  /** Has these files and folders read again, whatever their stamps say. */
  distrust(paths: Iterable<string>): void {
    for (const path of paths) {
      this.#distrusted.add(path);
      this.#hint(path);
    }
  }

  /** Looks for what the events have missed, without holding up requests. The next refresh applies it. */
  async reconcile(run: Run): Promise<void> {
    const state = this.#state;
    if (!state || !this.#watcher) return;
    const rules = new Rules(this.root, state.rules.options);
    const { files, skipped } = await listFiles(rules, run, {
      onFolder: (folder) => this.#watcher?.add(folder),
    });
    const { records, skipped: earlier } = state.tree;
    const differing = [
      ...files.filter(({ path, stamp }) => findPath(records, path)?.stamp !== stamp),
      ...lacking(records, files),
      ...lacking(skipped, earlier),
      ...lacking(earlier, skipped).filter(({ path }) => !findPath(records, path)),
    ];
    // They have read the user's own git settings anew, which nothing else does.
    if (this.#state?.rules === state.rules && !this.#turns.isTaken) this.#state = { ...this.#state, rules };
    for (const { path } of differing) this.#hint(path);
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  #hint(path: string): void {
    if (path === "" || RULE_FILES.has(baseName(path)) || this.#hints.size >= MAX_HINTS)
      this.#isInDoubt = true;
    else if (!/(^|\/)\.git\//.test(path)) this.#hints.add(path);
    this.watch?.onHint();
  }

  async #refresh({ options, stored, run }: TreeRequest): Promise<{ tree: WorkingTree; rules: Rules }> {
    const number = ++this.#begun;
    const earlier = this.#state;
    const hasHeardAll = (await this.#watcher?.flush()) ?? false;
    const [hints, distrusted] = [this.#hints, this.#distrusted];
    const isSure = hasHeardAll && !this.#isInDoubt && earlier?.rules.follows(options);
    [this.#hints, this.#distrusted, this.#isInDoubt] = [new Set(), new Set(), false];
    try {
      const retracked = isSure ? await earlier?.rules.refresh() : undefined;
      const paths = earlier && retracked ? this.#startsFor([...hints, ...retracked], earlier.tree) : [""];
      const isWhole = paths.includes("");
      const rules = earlier && !isWhole ? earlier.rules : new Rules(this.root, options);
      if (isWhole) this.#watchGit();
      const cache = earlier ? undefined : await stored(run);
      const known = (path: string): StampedRecord | undefined =>
        isAtOrBelow(path, distrusted)
          ? undefined
          : (cache?.get(path) ?? findPath(earlier?.tree.records ?? [], path));
      const onFolder = (folder: string): void => this.#watcher?.add(folder);
      // A small scan is finished even for a caller who has left, as giving up would cost a whole one.
      const scan = (): Promise<WorkingTree> =>
        scanWorkingTree(rules, { earlier: earlier?.tree, paths, known, onFolder }, isWhole ? run : new Run());
      this.#state = { tree: await (this.#watcher?.scanning(paths, scan) ?? scan()), rules };
      this.#done = number;
      return this.#state;
    } catch (error) {
      this.#isInDoubt = true;
      for (const path of distrusted) this.#distrusted.add(path);
      throw error;
    }
  }

  #watchGit(): void {
    const top = this.#watcher && findTop(this.root);
    if (top) this.#watcher?.addGitFolder(gitFoldersOf(top).own);
  }

  /** Where to scan for these hints: entries of folders that were listed, and none below another. */
  #startsFor(hints: readonly string[], { records, links, skipped }: WorkingTree): string[] {
    // A link stands for its target, and may lead there through any folder or other link.
    const isPlainEdit = hints.every((path) => findPath(records, path) && !findPath(links, path));
    const targets = new Set(hints);
    const reached = links.filter(
      ({ path }) => !isPlainEdit || targets.has(findPath(records, path)?.target ?? ""),
    );
    const starts = new Set<string>();
    for (let path of [...hints, ...reached.map((link) => link.path)]) {
      while (path !== "" && (!this.#watcher?.has(folderOf(path)) || findPath(skipped, folderOf(path))))
        path = folderOf(path);
      starts.add(path);
    }
    return [...starts].filter((path) => path === "" || !isAtOrBelow(folderOf(path), starts));
  }
}

function isAtOrBelow(path: string, tops: ReadonlySet<string>): boolean {
  return tops.size > 0 && (tops.has(path) || (path !== "" && isAtOrBelow(folderOf(path), tops)));
}

/** The items whose paths the other list has not. */
function lacking(list: readonly Listed[], other: readonly Listed[]): Listed[] {
  return list.filter(({ path }) => !findPath(other, path));
}
