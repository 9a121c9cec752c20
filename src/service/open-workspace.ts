import { findPath } from "../core/lists.js";
import type { Run } from "../core/run.js";
import { LinkMemory } from "../indexer/link-memory.js";
import { ScanCache } from "../indexer/scan-cache.js";
import { WorkspaceIndex } from "../indexer/workspace-index.js";
import type { Store } from "../store/store.js";
import { GitMemory } from "../workspace/git/git-memory.js";
import type { RuleOptions, Rules } from "../workspace/ignore/rules.js";
import { LiveTree } from "../workspace/live-tree.js";
import { type ReadListener, scanWorkingTree } from "../workspace/scan.js";
import type { TreeRecord, WorkingTree } from "../workspace/working-tree.js";

export interface WorkspaceListener {
  /** Absent when nothing is to be watched. */
  onHint?(): void;
  onTree(tree: WorkingTree): void;
}

/** The state of a workspace that is kept between requests. All of it can be rebuilt from the disk. */
export class OpenWorkspace {
  readonly tree: LiveTree;
  readonly git: GitMemory;
  readonly links: LinkMemory;
  readonly index: WorkspaceIndex;
  #prepared: Promise<void> | undefined;
  readonly #cache: ScanCache;
  #users = 0;
  #isRetired = false;

  constructor(
    readonly store: Store,
    private readonly listener: WorkspaceListener,
  ) {
    const { root, cookies } = store.layout;
    const { onHint } = listener;
    this.#cache = new ScanCache(store.folder, this);
    this.git = new GitMemory(this.#cache);
    this.tree = new LiveTree(root, this.git, onHint && { cookieFolder: cookies, onHint });
    this.index = new WorkspaceIndex(store);
    this.links = new LinkMemory(store);
  }

  get isUsable(): boolean {
    return !this.#isRetired && this.store.isIntact;
  }

  get isInUse(): boolean {
    return this.#users > 0;
  }

  prepare(): Promise<void> {
    this.#prepared ??= this.store.prepare().catch((error: unknown) => {
      this.retire();
      throw error;
    });
    return this.#prepared;
  }

  /** The working tree under its default rules. */
  async current(options: RuleOptions, run: Run, onRead?: ReadListener): Promise<WorkingTree> {
    const failure = this.#cache.takeFailure();
    if (failure) run.warn(failure);
    const tree = await this.tree.current(options, run, onRead);
    this.listener.onTree(tree);
    return tree;
  }

  /** The working tree under a request's own rules. Nothing of this scan is kept. */
  async scan(rules: Rules, distrusted: ReadonlySet<string>, run: Run): Promise<WorkingTree> {
    const records = this.tree.lastRecords(rules.options);
    const known = (path: string): TreeRecord | undefined =>
      distrusted.has(path) ? undefined : findPath(records, path);
    const tree = await scanWorkingTree(rules, { known }, run);
    for (const warning of tree.warnings) run.warn(warning);
    return tree;
  }

  /** Call this after the index folder was emptied. */
  forgetStats(): void {
    this.#cache.discard();
    this.git.clear();
    this.tree.distrust([""]);
  }

  /** Keeps the workspace open until the returned function is called. */
  lease(): () => void {
    this.#users++;
    return () => {
      if (--this.#users === 0 && this.#isRetired) this.store.close();
    };
  }

  /** Refuses new users, and closes the workspace after its last user. */
  retire(): void {
    this.#cache.flush();
    this.#isRetired = true;
    this.tree.close();
    if (this.#users === 0) this.store.close();
  }
}
