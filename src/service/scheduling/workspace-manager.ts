import { messageOf, RepobriefError } from "../../core/errors.js";
import { compareLists } from "../../core/list-changes.js";
import { findPath } from "../../core/lists.js";
import { Run } from "../../core/run.js";
import { refreshIssues } from "../../issues/sync.js";
import type { FileRecord } from "../../workspace/file-set.js";
import { findTop, gitFoldersOf, headStamp } from "../../workspace/git/git-folder.js";
import { attempt } from "../attempts.js";
import type { RequestContext } from "../request-context.js";
import type { Runtime } from "../runtime.js";
import { DebouncedJob, type Delay } from "./debounced-job.js";

export interface ContextUpdate {
  workspace: string;
  /** The added, modified and deleted files, sorted. It is empty if only the commit or the branch has changed. */
  changedFiles: string[];
  timestamp: number;
}

export interface ServiceWarning {
  workspace: string;
  message: string;
}

/** The files and the commit as of the last announcement to listeners. */
export interface AnnouncedState {
  records: readonly Pick<FileRecord, "path" | "hash">[];
  head: string;
}

export interface WatchedFolders {
  root: string;
  folders: string[];
  gitFolder: string | undefined;
}

/** What a manager needs from the service. */
export interface Host {
  runtime: Runtime;
  /** Runs work that closing the service aborts and waits for. */
  track(signal: AbortSignal, work: (run: Run) => Promise<void>): Promise<void>;
  isBusy(): boolean;
  hasListeners(): boolean;
  announce(update: ContextUpdate): void;
  warn(warning: ServiceWarning): void;
  onRest(): void;
}

const SOON: Delay = { quietMs: 100, mostMs: 1000 };
const RECONCILE_MS = 5 * 60 * 1000;
/** How often the manager checks whether the issues are due to be synced. */
const SYNC_CHECK_MS = 60 * 1000;
/** Polling waits at least this long, and takes at most this share of the time. */
const POLLING = { leastMs: 2000, share: 0.1 };

/**
 * Looks after one workspace between requests. It announces changes and, while the workspace is pinned, indexes them.
 */
export class WorkspaceManager {
  /** The number of callers of `watch` that are still watching. */
  pins = 0;
  usedAt: number;
  readonly #stopper = new AbortController();
  readonly #announcing = this.#job("Looking for changes", (context) => this.#announce(context));
  readonly #indexing = this.#job("Indexing", (context) => this.#index(context));
  readonly #reconciling = this.#job("Looking for lost changes", async (context) => {
    await context.workspace.tree.reconcile(context.run);
    if (this.pins > 0) await context.tidy();
  });
  readonly #syncing = this.#job("Syncing issues", refreshIssues);
  readonly #jobs = [this.#announcing, this.#indexing, this.#reconciling, this.#syncing];
  #lastAnnounced: AnnouncedState | undefined;
  /** The last warning of each job, so that a lasting failure is reported once. */
  readonly #warnings = new Map<string, string>();
  #reconciledAt: number;
  #nextPollAt = 0;
  #nextSyncAt = 0;
  #isWarm = false;

  constructor(
    private readonly root: string,
    private readonly host: Host,
  ) {
    this.usedAt = this.#reconciledAt = host.runtime.clock.now();
  }

  get isIndexing(): boolean {
    return this.#indexing.isBusy;
  }

  indexingFinished(): Promise<void> {
    return this.#indexing.finished();
  }

  /** Records the working tree that a request found. */
  saw(records: readonly FileRecord[]): void {
    this.#lastAnnounced ??= { records, head: this.#head() };
    if (records !== this.#lastAnnounced.records) this.hint();
  }

  /**
   * Returns the state that another process needs to take over. It is undefined while there is work, or if the workspace
   * is polled.
   */
  async settled(): Promise<{ watched: WatchedFolders; announced: AnnouncedState } | undefined> {
    if (this.#isPolled) return undefined;
    const [{ root }, { runtime }] = [this, this.host];
    const { entries } = await attempt({ root, run: new Run(), runtime }, (context) => context.workingTree());
    if (!this.#lastAnnounced || this.#jobs.some(({ isBusy }) => isBusy)) return undefined;
    const [top, folders] = [findTop(root), entries.folders.map(({ path }) => path)];
    return {
      watched: { root, folders, gitFolder: top && gitFoldersOf(top).own },
      announced: {
        ...this.#lastAnnounced,
        records: this.#lastAnnounced.records.map(({ path, hash }) => ({ path, hash })),
      },
    };
  }

  /** Takes over from another process, and announces what has changed since. */
  resume(announced: AnnouncedState): void {
    this.#lastAnnounced = announced;
    this.#announcing.ask();
  }

  hint(): void {
    if (this.pins > 0 || this.host.hasListeners()) this.#announcing.ask();
  }

  readonly keepUp = (): void => {
    this.#indexing.ask();
  };

  /** Call this about once a second. */
  tick(): void {
    const { runtime } = this.host;
    const now = runtime.clock.now();
    if (this.#isPolled && performance.now() >= this.#nextPollAt && !this.#announcing.isBusy) this.hint();
    if (runtime.syncsIssues && this.pins > 0 && now >= this.#nextSyncAt && !this.#syncing.isBusy) {
      this.#nextSyncAt = now + SYNC_CHECK_MS;
      this.#syncing.ask();
    }
    if (now - this.#reconciledAt >= RECONCILE_MS) {
      this.#reconciledAt = now;
      this.#reconciling.ask();
    }
  }

  /** Records that the service has released its threads and models, so that the next change warms them up again. */
  cool(): void {
    this.#isWarm = false;
  }

  stop(): void {
    this.#stopper.abort();
    for (const job of this.#jobs) job.cancel();
  }

  get #isPolled(): boolean {
    const workspace = this.host.runtime.openWorkspaces.get(this.root);
    return workspace?.tree.watchedFolders === undefined || !workspace.isUsable;
  }

  async #announce(context: RequestContext): Promise<void> {
    const start = performance.now();
    this.#nextPollAt = start + POLLING.leastMs;
    const [head, { records }] = [this.#head(), await context.workingTree()];
    this.#nextPollAt = Math.max(this.#nextPollAt, start + (performance.now() - start) / POLLING.share);
    const { watchProblem } = context.workspace.tree;
    this.#warn("watching", watchProblem && describePolling(watchProblem));
    const lastAnnounced = this.#lastAnnounced ?? { records, head };
    this.#lastAnnounced = { records, head };
    const changedFiles = changesBetween(lastAnnounced.records, records);
    if (changedFiles.length > 0 && this.pins > 0) this.keepUp();
    if (changedFiles.length > 0 || head !== lastAnnounced.head)
      this.host.announce({ workspace: this.root, changedFiles, timestamp: this.host.runtime.clock.now() });
  }

  async #index(context: RequestContext): Promise<void> {
    const { corpus } = await context.corpus({});
    await corpus.indexAll(false);
    await corpus.vectors?.keepUp();
    if (!this.#isWarm) await (await import("./warm-up.js")).warmUp(context);
    this.#isWarm = true;
  }

  #head(): string {
    const top = findTop(this.root);
    return top ? headStamp(top) : "";
  }

  #job(name: string, action: (context: RequestContext) => Promise<void>): DebouncedJob {
    return new DebouncedJob(SOON, async () => {
      const { root, host } = this;
      const { signal } = this.#stopper;
      try {
        await host.track(signal, (run) => attempt({ root, run, runtime: host.runtime }, action));
        this.#warn(name, undefined);
      } catch (error) {
        const hint = error instanceof RepobriefError ? ` ${error.hint}` : "";
        if (!signal.aborted) this.#warn(name, `${name} in the background failed: ${messageOf(error)}${hint}`);
      }
    });
  }

  #warn(subject: string, message: string | undefined): void {
    if (message && message !== this.#warnings.get(subject)) this.host.warn({ workspace: this.root, message });
    this.#warnings.set(subject, message ?? "");
  }
}

export function describePolling(cause: string): string {
  return `The workspace is not watched, because ${cause}. It is scanned for each request and every few seconds instead.`;
}

function changesBetween(before: AnnouncedState["records"], after: readonly FileRecord[]): string[] {
  const { added, removed } = compareLists(before, after);
  const touched = [...added.map((index) => after[index]), ...removed.map((index) => before[index])];
  const paths = new Set(touched.map((record) => (record as FileRecord).path));
  return [...paths].filter((path) => findPath(before, path)?.hash !== findPath(after, path)?.hash).sort();
}
