import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Settings } from "../config/settings-schema.js";
import type { Clock } from "../core/clock.js";
import { getOrCreate } from "../core/collections.js";
import type { Run } from "../core/run.js";
import { AnalysisPool } from "../indexer/analysis-pool.js";
import type { Haste } from "../indexer/first-answer/haste.js";
import { Models } from "../models/models.js";
import { stopSpareRegexThread } from "../queries/grep/spare-thread.js";
import { layoutOf } from "../store/layout.js";
import { MemoryCache } from "../store/memory-cache.js";
import { Store } from "../store/store.js";
import type { TeamOptions } from "../team/settings.js";
import type { WorkingTree } from "../workspace/working-tree.js";
import type { EditorState } from "./corpora.js";
import { OpenWorkspace } from "./open-workspace.js";
import { AfterReply } from "./scheduling/after-reply.js";

/** What the runtime needs from the scheduler, which looks after workspaces between requests. */
export interface WorkspaceScheduler {
  readonly isWatching: boolean;
  hint(root: string): void;
  saw(tree: WorkingTree): void;
  /**
   * Returns a function that asks for index maintenance, or undefined if the scheduler does not maintain this workspace.
   */
  upkeepOf(root: string): (() => void) | undefined;
}

/** The state that all of a service's requests share. Threads start when they are first needed. */
export class Runtime {
  readonly pool = new AnalysisPool();
  readonly models = new Models(() => this.home);
  /** Asks for a workspace's index to be finished after the request, and returns whether it will be. */
  defer = async (_root: string): Promise<boolean> => false;
  /** Set by an interactive front end, if the work that it defers will get done. */
  haste: Haste | undefined;
  /** Reports a problem that occurred between requests. */
  warn = (_root: string, _message: string): void => undefined;
  /** Whether a watched workspace's issues are synced in the background. */
  syncsIssues = true;
  readonly afterReply = new AfterReply();
  scheduler: WorkspaceScheduler | undefined;
  /** Each editor's state, by root. It is kept when a workspace is released, because it cannot be rebuilt. */
  readonly editors = new Map<string, EditorState>();
  /** The runs in progress, each with its root. */
  readonly runs = new Map<Run, string>();
  readonly #workspaces = new Map<string, OpenWorkspace>();
  readonly #memories = new Map<string, MemoryCache>();
  #fallback: { home: string; warning: string } | undefined;
  #dataWarning: string | undefined;

  constructor(
    readonly configuredHome: string,
    readonly settingsFile: string,
    readonly clock: Clock,
    readonly team: TeamOptions = {},
    private readonly configuredDataFolder = configuredHome,
  ) {}

  get home(): string {
    return this.#fallback?.home ?? this.configuredHome;
  }

  /** Where `user.db` is. */
  get dataFolder(): string {
    return this.#dataWarning || this.configuredDataFolder === this.configuredHome
      ? this.home
      : this.configuredDataFolder;
  }

  /** Set once the data folder has proved unusable. */
  get dataWarning(): string | undefined {
    return this.#dataWarning;
  }

  /** Falls back to a `user.db` in the home. The next process that can use the data folder moves it there. */
  keepDataInHome(cause: string): void {
    this.#dataWarning ??= `${this.configuredDataFolder} cannot be used (${cause}), so the selections and issues that are saved there are missing. Make it writable, or set REPOBRIEF_HOME.`;
  }

  /** Set once the configured home has proved unusable. */
  get homeWarning(): string | undefined {
    return this.#fallback?.warning;
  }

  /** Falls back to a temporary home, which lasts until `close`. */
  useTemporaryHome(cause: string): void {
    const warning = `${this.configuredHome} cannot be used (${cause}), so no index is kept. Set REPOBRIEF_HOME to a writable folder.`;
    this.#fallback ??= { home: mkdtempSync(join(tmpdir(), "repobrief-")), warning };
  }

  storeFor(root: string): Store {
    return new Store(layoutOf(this.home, root, this.dataFolder), this.clock, (message) => {
      for (const [run, its] of this.runs) if (its === root) run.warn(message);
    });
  }

  /** Returns the open workspace, or opens it again if its databases are gone or have failed. */
  workspace(root: string): OpenWorkspace {
    const open = this.#workspaces.get(root);
    const layout = open?.isUsable ? open.store.layout : undefined;
    if (open && layout?.home === this.home && dirname(layout.user) === this.dataFolder) return open;
    open?.retire();
    const { scheduler } = this;
    const workspace = new OpenWorkspace(this.storeFor(root), {
      onHint: scheduler?.isWatching ? (): void => scheduler.hint(root) : undefined,
      onTree: (tree) => scheduler?.saw(tree),
    });
    this.#workspaces.set(root, workspace);
    return workspace;
  }

  get openWorkspaces(): ReadonlyMap<string, OpenWorkspace> {
    return this.#workspaces;
  }

  release(root: string): void {
    this.#workspaces.get(root)?.retire();
    this.#workspaces.delete(root);
  }

  /** Workspaces with the same limits share one cache. */
  memoryFor({ maxMemoryMB, ttlSeconds }: Settings["cache"]): MemoryCache {
    const create = (): MemoryCache => new MemoryCache({ maxMemoryMB, ttlSeconds }, this.clock);
    return getOrCreate(this.#memories, `${maxMemoryMB} ${ttlSeconds}`, create);
  }

  forgetMemory(): void {
    for (const memory of this.#memories.values()) memory.clear();
  }

  /** Releases everything that a request can rebuild. Call this only while no request is in flight. */
  async rest(): Promise<void> {
    this.forgetMemory();
    await Promise.all([this.pool.stop(), stopSpareRegexThread(), this.models.close()]);
  }

  async close(): Promise<void> {
    await this.afterReply.settled();
    for (const root of this.#workspaces.keys()) this.release(root);
    await this.rest();
    if (this.#fallback) rmSync(this.#fallback.home, { recursive: true, force: true });
  }
}
