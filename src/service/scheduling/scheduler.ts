import { getOrCreate } from "../../core/collections.js";
import { messageOf } from "../../core/errors.js";
import type { WorkingTree } from "../../workspace/working-tree.js";
import type { WorkspaceScheduler } from "../runtime.js";
import { type Host, WorkspaceManager } from "./workspace-manager.js";

const TICK_MS = 1000;

/** An unpinned workspace is released after this long without a request, or when this many newer workspaces are open. */
const IDLE = { ms: 10 * 60 * 1000, workspaces: 8 };
/** After this long without a request or a change, threads, models and the memory cache are released. */
const REST_MS = 2 * 60 * 1000;

/** A manager for each workspace that is open, and the one timer that drives them. */
export class Scheduler implements WorkspaceScheduler {
  /** The managers, from the least to the most recently used. */
  readonly #managers = new Map<string, WorkspaceManager>();
  #timer: NodeJS.Timeout | undefined;
  /** The time of the last activity, or undefined while the service is idle. */
  #activeAt: number | undefined;

  constructor(
    private readonly host: Host,
    readonly isWatching: boolean,
  ) {}

  /** Records a request for this workspace. */
  use(root: string): WorkspaceManager {
    const manager = this.keep(root);
    this.#activeAt = manager.usedAt = this.host.runtime.clock.now();
    this.#managers.delete(root);
    this.#managers.set(root, manager);
    return manager;
  }

  /** Returns the workspace's manager, without counting that as a use that keeps the workspace open. */
  keep(root: string): WorkspaceManager {
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS).unref();
    return getOrCreate(this.#managers, root, () => new WorkspaceManager(root, this.host));
  }

  /**
   * Keeps the workspace open, and the process alive, until the returned function is called. A renewal takes over from a
   * process that left the index complete, so it does no indexing or warm-up before the next change.
   */
  pin(root: string, { isRenewal = false } = {}): () => void {
    const manager = this.use(root);
    let isHeld = true;
    if (manager.pins++ === 0 && !isRenewal) manager.keepUp();
    this.#timer?.ref();
    return () => {
      if (isHeld) manager.pins--;
      isHeld = false;
      manager.usedAt = this.host.runtime.clock.now();
      if (this.pinned.length === 0) this.#timer?.unref();
    };
  }

  get pinned(): WorkspaceManager[] {
    return [...this.#managers.values()].filter(({ pins }) => pins > 0);
  }

  /** Stops the pending or running indexing of a workspace that is no longer pinned. */
  async cancelIndexing(root: string): Promise<void> {
    const manager = this.#managers.get(root);
    if (!manager || manager.pins > 0) return;
    manager.stop();
    this.#managers.delete(root);
    await manager.indexingFinished();
  }

  isIndexing(root: string): boolean {
    return this.#managers.get(root)?.isIndexing ?? false;
  }

  hint(root: string): void {
    this.#managers.get(root)?.hint();
  }

  saw({ root, records }: WorkingTree): void {
    this.#managers.get(root)?.saw(records);
  }

  upkeepOf(root: string): (() => void) | undefined {
    const manager = this.#managers.get(root);
    return manager?.pins ? manager.keepUp : undefined;
  }

  stop(): void {
    clearInterval(this.#timer);
    for (const manager of this.#managers.values()) manager.stop();
    this.#managers.clear();
  }

  #tick(): void {
    const { runtime } = this.host;
    const unpinned = [...this.#managers].filter(([, { pins }]) => pins === 0);
    for (const [at, [root, manager]] of unpinned.entries()) {
      const isExpired =
        at < unpinned.length - IDLE.workspaces || runtime.clock.now() - manager.usedAt >= IDLE.ms;
      if (!isExpired || runtime.openWorkspaces.get(root)?.isInUse) continue;
      manager.stop();
      this.#managers.delete(root);
      runtime.release(root);
    }
    this.#restIfIdle();
    for (const manager of this.#managers.values()) manager.tick();
  }

  #restIfIdle(): void {
    const [{ runtime }, managers] = [this.host, [...this.#managers.values()]];
    const now = runtime.clock.now();
    if (managers.some(({ isIndexing }) => isIndexing)) this.#activeAt = now;
    if (now - (this.#activeAt ?? now) < REST_MS || this.host.isBusy()) return;
    this.#activeAt = undefined;
    for (const manager of managers) manager.cool();
    runtime.rest().then(this.host.onRest, (error: unknown) => {
      for (const workspace of this.#managers.keys())
        this.host.warn({ workspace, message: `Idle threads could not be ended: ${messageOf(error)}` });
    });
  }
}
