import { EventEmitter } from "node:events";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { RepobriefError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import type { CallOptions } from "../core/run.js";
import { errorFrom, type Failure, failureFrom } from "../core/thread.js";
import { type Call, callsThrough, type ServedService } from "../service/callable.js";
import type { ServiceEvents } from "../service/options.js";
import type { Update, Work } from "./protocol.js";

export interface ThreadOptions {
  /** The roots of `serve`. A process that a command started has no service for HTTP. */
  roots?: readonly string[];
  watch: boolean;
  /** The folder from which relative paths in the settings are read. */
  cwd: string;
  /** Variables that differ from those of the process. */
  env?: Record<string, string>;
}

/** A `watch` is held until it is cancelled. */
export type Task =
  | Work
  | { type: "serve"; call: Call }
  | { type: "watch"; workspace: string }
  | { type: "finish"; workspace: string }
  | { type: "check" }
  | { type: "close" };

/** Without a task, it cancels the task of that id. */
export interface Order {
  id: number;
  task?: Task;
  wantsProgress?: boolean;
}

export interface Report {
  id?: number;
  update?: Update;
  reply?: unknown;
  failure?: Failure;
  event?: { [Name in keyof ServiceEvents]: [Name, ...ServiceEvents[Name]] }[keyof ServiceEvents];
}

/** The reply to `check`. */
export interface Health {
  /** Whether anything is being indexed or answered. */
  isBusy: boolean;
  /** Whether the services have let go of their threads and caches since they last had work. */
  isResting: boolean;
  /** Whether a service has had to move to a temporary home. */
  hasLostHome: boolean;
}

interface PerformOptions {
  signal?: AbortSignal;
  onUpdate?(update: Update): void;
}

/** A larger young generation would mean fewer collections, but all of it stays resident. */
const YOUNG_HEAP_MB = 24;
const LARGE_PROCESS_BYTES = 450e6;
const CHECK_MS = 1000;
/** After this many checks without a reply, commands stop waiting for the thread. */
const STALLED_CHECKS = 5;

/**
 * The services in a thread of their own. Linking one huge file, or a collection of a large heap, can take a few
 * tenths of a second, and heartbeats, health checks and refusals should not wait for that.
 */
export class ServiceThread {
  /** The service for the roots of `serve`. */
  readonly service: ServedService;
  /** Rejects if the thread dies. */
  readonly lost: Promise<never>;
  /** As of the last check that had a reply. */
  health: Health = { isBusy: true, isResting: false, hasLostHome: false };
  missedChecks = 0;
  readonly #worker: Worker;
  readonly #waiting = new Map<number | undefined, (report: Report) => void>();
  #lastId = 0;
  #hasEnded = false;

  constructor(options: ThreadOptions) {
    const worker = new Worker(packageFile("dist/bundle/resident-thread.js"), {
      workerData: options,
      execArgv: [],
      env: { ...process.env, ...options.env },
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    this.#worker = worker;
    // Set sooner, a flag would void Node's own code cache.
    worker.once("online", limitHeapGrowth);
    this.lost = new Promise((_, reject) => worker.on("error", reject));
    const events = new EventEmitter<ServiceEvents>();
    const checker = setInterval(() => this.#check(), CHECK_MS);
    worker.on("message", (report: Report) =>
      report.event
        ? Reflect.apply(events.emit, events, report.event)
        : this.#waiting.get(report.id)?.(report),
    );
    worker.on("exit", () => {
      this.#hasEnded = true;
      clearInterval(checker);
      for (const hear of this.#waiting.values()) hear({ failure: failureFrom(closedError()) });
    });
    const forCall = ({ signal, onProgress }: CallOptions = {}): PerformOptions => ({
      signal,
      onUpdate: onProgress && (({ progress }): void => progress && onProgress(progress)),
    });
    this.service = Object.assign(events, {
      ...callsThrough((call, callOptions) => this.perform({ type: "serve", call }, forCall(callOptions))),
      roots: options.roots ?? [],
      watch: async (workspace: string, callOptions?: CallOptions): Promise<() => void> => {
        const id = ++this.#lastId;
        await this.perform({ type: "watch", workspace }, forCall(callOptions), id);
        return () => worker.postMessage({ id });
      },
      close: async (): Promise<void> => {
        events.emit("close");
        // A thread that has died has nothing left to close, and `lost` tells why.
        await this.perform({ type: "close" }).catch((error: unknown) => {
          if (!this.#hasEnded) throw error;
        });
        await worker.terminate();
      },
    });
  }

  get isStalled(): boolean {
    return this.missedChecks >= STALLED_CHECKS;
  }

  perform(task: Task, { signal, onUpdate }: PerformOptions = {}, id = ++this.#lastId): Promise<unknown> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#hasEnded) throw closedError();
      const cancel = (): void => this.#worker.postMessage({ id });
      this.#worker.postMessage({ id, task, wantsProgress: onUpdate !== undefined } satisfies Order);
      signal?.addEventListener("abort", cancel);
      // A cancelled call ends only when its work has, so that the limit on work holds.
      this.#waiting.set(id, ({ update, reply, failure }) => {
        if (update) return onUpdate?.(update);
        this.#waiting.delete(id);
        signal?.removeEventListener("abort", cancel);
        if (signal?.aborted) reject(signal.reason);
        else if (failure) reject(errorFrom(failure));
        else resolve(reply);
      });
    });
  }

  /** It counts checks and not time, so that a machine's sleep does not look like a stall. */
  #check(): void {
    limitHeapGrowth();
    if (this.missedChecks++ > 0) return;
    const id = ++this.#lastId;
    this.#waiting.set(id, ({ reply }) => {
      this.#waiting.delete(id);
      this.missedChecks = 0;
      if (reply) this.health = reply as Health;
    });
    this.#worker.postMessage({ id, task: { type: "check" } } satisfies Order);
  }
}

/** By default a heap grows to four times what is in use. Only a large one, whose collections slow requests, may double. */
function limitHeapGrowth(): void {
  setFlagsFromString(`--heap-growing-percent=${process.memoryUsage.rss() > LARGE_PROCESS_BYTES ? 100 : 30}`);
}

function closedError(): RepobriefError {
  const hint = "Try again once it has been restarted.";
  return new RepobriefError("service_closed", "The server is stopping.", hint);
}
