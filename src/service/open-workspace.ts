import { inBatches } from "../core/batches.js";
import { compareLists } from "../core/list-changes.js";
import { findPath } from "../core/lists.js";
import type { Run } from "../core/run.js";
import { codeVersion } from "../indexer/code-versions.js";
import { LinkMemory } from "../indexer/link-memory.js";
import type { Sources } from "../indexer/view.js";
import type { Store } from "../store/store.js";
import { GitMemory } from "../workspace/git/git-memory.js";
import type { RuleOptions, Rules } from "../workspace/ignore/rules.js";
import { LiveTree } from "../workspace/live-tree.js";
import { type StampedRecord, scanWorkingTree } from "../workspace/scan.js";
import type { TreeRecord, WorkingTree } from "../workspace/working-tree.js";

export interface WorkspaceListener {
  /** Absent when nothing is to be watched. */
  onHint?(): void;
  onTree(tree: WorkingTree): void;
}

const STATS_A_WRITE = 2000;

/** What is kept of a workspace from one request to the next. All of it can be made again from the disk. */
export class OpenWorkspace {
  readonly tree: LiveTree;
  readonly git: GitMemory;
  readonly links: LinkMemory;
  /** The states of the working tree that are in use, by their users. */
  readonly views = new Map<unknown, Sources>();
  tidiedAt: number | undefined;
  #prepared: Promise<void> | undefined;
  /** What the stat cache has: at first as it was read, and then the records that were last saved to it. */
  #stats: ReadonlyMap<string, StampedRecord> | undefined;
  #saved: readonly TreeRecord[] = [];
  #users = 0;
  #isRetired = false;

  constructor(
    readonly store: Store,
    private readonly listener: WorkspaceListener,
  ) {
    const { root, cookies } = store.layout;
    const { onHint } = listener;
    this.tree = new LiveTree(root, onHint && { cookieFolder: cookies, onHint });
    this.git = new GitMemory(onHint !== undefined);
    this.links = new LinkMemory(store);
  }

  get isUsable(): boolean {
    return !this.#isRetired && this.store.isIntact;
  }

  get isInUse(): boolean {
    return this.#users > 0;
  }

  prepare(): Promise<void> {
    this.#prepared ??= this.store.prepare(codeVersion("text")).catch((error: unknown) => {
      this.retire();
      throw error;
    });
    return this.#prepared;
  }

  /** The working tree under its usual rules. */
  async current(options: RuleOptions, run: Run): Promise<WorkingTree> {
    const stored = async (): Promise<ReadonlyMap<string, StampedRecord>> =>
      (this.#stats = await this.store.stats(run));
    const tree = await this.tree.current({ options, stored, run });
    this.listener.onTree(tree);
    await this.#saveStats(tree.records);
    return tree;
  }

  /** The same under a request's own rules, of which nothing is kept. */
  async scan(rules: Rules, distrusted: ReadonlySet<string>, run: Run): Promise<WorkingTree> {
    const [saved, stats] = [this.#saved, this.#saved.length > 0 ? undefined : await this.store.stats(run)];
    const known = (path: string): StampedRecord | undefined =>
      distrusted.has(path) ? undefined : (stats?.get(path) ?? findPath(saved, path));
    return scanWorkingTree(rules, { known }, run);
  }

  /** Tells whether that state was an old one, so that what was spared for its sake can now be purged. */
  dropView(user: unknown): boolean {
    const view = this.views.get(user);
    this.views.delete(user);
    return view !== undefined && view.serial < (this.views.get("saved")?.serial ?? 0);
  }

  /** For after the stat cache was emptied. */
  forgetStats(): void {
    this.#saved = [];
    this.tree.distrust([""]);
  }

  /** Keeps it open until the function that it gives is called. */
  lease(): () => void {
    this.#users++;
    return () => {
      if (--this.#users === 0 && this.#isRetired) this.store.close();
    };
  }

  /** It gets no new users, and closes after its last. */
  retire(): void {
    this.#isRetired = true;
    this.tree.close();
    if (this.#users === 0) this.store.close();
  }

  async #saveStats(records: readonly TreeRecord[]): Promise<void> {
    const [earlier, stats] = [this.#saved, this.#stats];
    if (earlier === records) return;
    [this.#saved, this.#stats] = [records, undefined];
    const { added, removed } = compareLists(earlier, records);
    // A record without a stamp is of no use to another process, so an edit costs no write.
    const changed = added
      .map((index) => records[index] as TreeRecord)
      .filter(
        ({ path, stamp, hash }) =>
          stamp !== "" && (stats?.get(path)?.stamp !== stamp || stats.get(path)?.hash !== hash),
      );
    const mayBeGone = stats ? [...stats.keys()] : removed.map((index) => (earlier[index] as TreeRecord).path);
    const gone = mayBeGone.filter((path) => !findPath(records, path));
    if (gone.length > 0) await this.store.write("saveStats", [], gone);
    for (const some of inBatches(changed, STATS_A_WRITE, () => 1))
      await this.store.write("saveStats", some, []);
  }
}
