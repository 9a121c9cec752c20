import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { CallOptions } from "../core/run.js";
import { type Call, type Calls, callsThrough, type ServedService } from "../service/callable.js";
import type { ServiceEvents } from "../service/options.js";
import { resolveWorkspace } from "../service/roots.js";
import { Watcher } from "../workspace/watcher.js";
import {
  closedError,
  type Health,
  type PerformOptions,
  type ProcessOptions,
  ServiceProcess,
  type Task,
} from "./service-process.js";
import type { Suspended } from "./workspaces.js";

export interface SupervisorOptions extends Omit<ProcessOptions, "state"> {
  /** How long the service runs on after its last request or change. */
  restAfterMs?: number;
}

const TICK_MS = 1000;
const REST_AFTER_MS = 2 * 60 * 1000;
/** A server wakes this often, briefly, to sync issues and to look for changes that raised no event. */
const UPKEEP_MS = 15 * 60 * 1000;
const BRIEF_MS = 5000;
/** After this many checks without a reply, commands stop waiting for the service. */
const STALLED_CHECKS = 5;
/** Monitors and the web page make these calls all day, so they do not keep the service running. */
const MONITORING = /^get(Usage|Progress|Metrics)$/;

/**
 * Runs the service's process while there is work, and ends it when idle, since no allocator returns all its memory. In
 * between, the supervisor watches the folders and keeps the state that is not on disk.
 */
export class Supervisor {
  /** The service for the roots of `serve`. */
  readonly service: ServedService;
  /** Rejects if the service's process dies. */
  readonly lost: Promise<never>;
  readonly #events = new EventEmitter<ServiceEvents>();
  /** The workspace of each active `watch`, keyed by the controller that cancels it. */
  readonly #watches = new Map<AbortController, string>();
  readonly #ticker = setInterval(() => this.#tick(), TICK_MS);
  #process: ServiceProcess | undefined;
  #suspended: Suspended | undefined;
  #watchers: Watcher[] = [];
  #taskCount = 0;
  /** The earliest time at which the process may end or, while none runs, when the last one ended. */
  #restAt = 0;
  #isClosed = false;
  #onLost: (error: Error) => void = () => undefined;

  constructor(private readonly options: SupervisorOptions) {
    this.lost = new Promise((_, reject) => {
      this.#onLost = reject;
    });
    this.service = Object.assign(this.#events, {
      ...this.#calls(false),
      roots: options.roots ?? [],
      childBytes: () => this.vitals.residentBytes,
      watch: (workspace: string, callOptions?: CallOptions) => this.#watch(workspace, callOptions?.signal),
      close: async (): Promise<void> => {
        this.#isClosed = true;
        clearInterval(this.#ticker);
        this.#stopWatching();
        this.#events.emit("close");
        await this.#process?.close();
      },
    });
    this.service.serialising = Object.assign(Object.create(this.service), this.#calls(true));
  }

  get vitals(): Health & { missedChecks: number } {
    const health = this.#process?.health ?? { isBusy: false, hasLostHome: false, residentBytes: 0 };
    return { ...health, missedChecks: this.#process?.missedChecks ?? 0 };
  }

  get isStalled(): boolean {
    return this.vitals.missedChecks >= STALLED_CHECKS;
  }

  async perform(task: Task, options?: PerformOptions): Promise<unknown> {
    if (this.#isClosed) throw closedError();
    const forMs = task.type === "serve" && MONITORING.test(task.call.method) ? 0 : undefined;
    this.#taskCount++;
    try {
      return await this.wake(forMs).perform(task, options);
    } finally {
      this.#taskCount--;
      this.#postponeRest(forMs);
    }
  }

  /** Returns the service's process, and starts it if necessary. */
  wake(forMs?: number): ServiceProcess {
    this.#postponeRest(forMs);
    this.#stopWatching();
    if (this.#process) return this.#process;
    const started = new ServiceProcess(
      { ...this.options, state: this.#suspended?.state },
      {
        onLost: this.#onLost,
        onEvent: (event) => {
          if (event[0] === "context-updated") this.#postponeRest();
          Reflect.apply(this.#events.emit, this.#events, event);
        },
      },
    );
    [this.#process, this.#suspended] = [started, undefined];
    // A renewed watch accepts its workspace in any state, so it rejects only when it is cancelled.
    for (const [{ signal }, workspace] of this.#watches)
      started.perform({ type: "watch", workspace, isRenewal: true }, { signal }).catch(() => undefined);
    return started;
  }

  #calls(asJson: boolean): Calls {
    return callsThrough(
      async (call, { signal, onProgress }: CallOptions = {}) =>
        this.#replyAtRest(call) ??
        this.perform(
          { type: "serve", call, asJson },
          { signal, onUpdate: onProgress && (({ progress }): void => progress && onProgress(progress)) },
        ),
    );
  }

  async #watch(workspace: string, signal: AbortSignal | undefined): Promise<() => void> {
    const holder = new AbortController();
    const release = (): void => {
      this.#watches.delete(holder);
      holder.abort(signal?.reason);
    };
    signal?.throwIfAborted();
    signal?.addEventListener("abort", release);
    await this.perform({ type: "watch", workspace }, { signal: holder.signal }).finally(() =>
      signal?.removeEventListener("abort", release),
    );
    if (!holder.signal.aborted) this.#watches.set(holder, resolveWorkspace(workspace, this.service.roots));
    return release;
  }

  #replyAtRest({ method, workspace }: Call): object | undefined {
    if (!this.#suspended || !MONITORING.test(method)) return undefined;
    if (method === "getUsage") return { workspaces: [], heapBytes: 0 };
    const root = resolveWorkspace(workspace, this.service.roots);
    return method === "getMetrics" ? this.#suspended.metrics.get(root) : { isIndexing: false, steps: [] };
  }

  #postponeRest(ms = this.options.restAfterMs ?? REST_AFTER_MS): void {
    this.#restAt = Math.max(this.#restAt, performance.now() + ms);
  }

  #tick(): void {
    const running = this.#process;
    const restingMs = performance.now() - this.#restAt;
    running?.check();
    if (!running && this.#watches.size > 0 && restingMs > UPKEEP_MS) this.wake(BRIEF_MS);
    if (!running || restingMs < 0 || this.#taskCount > 0) return;
    // A temporary home would end with the process.
    if (running.health.isBusy || running.health.hasLostHome) return;
    this.#taskCount++;
    // If a workspace cannot be read, the process is not suspended. The next request reports the error.
    void this.#rest(running)
      .catch(() => false)
      .then((isResting) => {
        this.#taskCount--;
        if (isResting) return;
        this.#stopWatching();
        this.#postponeRest(Math.min(BRIEF_MS, this.options.restAfterMs ?? BRIEF_MS));
      });
  }

  /** Suspends the process. It is asked again once this process's watchers are ready, so that no change is missed. */
  async #rest(running: ServiceProcess): Promise<boolean> {
    const suspend = (): Promise<Suspended | undefined> =>
      running.perform({ type: "suspend" }) as Promise<Suspended | undefined>;
    const isIdle = (): boolean =>
      !this.#isClosed && this.#taskCount === 1 && performance.now() >= this.#restAt;
    const first = await suspend();
    if (!first || !isIdle()) return false;
    const watchers = first.watched.map((each) => this.#watcherOf(each));
    this.#watchers = watchers;
    const last = await suspend();
    const isWatched = this.#watchers === watchers && isDeepStrictEqual(first.watched, last?.watched);
    if (!isWatched || !isIdle()) return false;
    [this.#process, this.#suspended] = [undefined, last];
    await running.close();
    return true;
  }

  #watcherOf({ root, folders, gitFolder }: Suspended["watched"][number]): Watcher {
    const wake = (): void => void this.wake();
    const watcher = new Watcher(root, "", { hint: wake, lostEvents: wake, fail: wake });
    for (const folder of folders) watcher.add(folder);
    if (gitFolder) watcher.addGitFolder(gitFolder);
    return watcher;
  }

  #stopWatching(): void {
    for (const watcher of this.#watchers) watcher.close();
    this.#watchers = [];
  }
}
