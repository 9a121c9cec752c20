import { type ChildProcess, spawn } from "node:child_process";
import { RepobriefError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import { errorFrom, type Failure, failureFrom } from "../core/thread.js";
import { IS_MEASURED_V8 } from "../core/v8.js";
import type { Call } from "../service/callable.js";
import type { ServiceEvents } from "../service/options.js";
import type { ToolCall, Update, Work } from "./protocol.js";

export interface ProcessOptions {
  /** The roots of `serve`. A process that a command started has no service for HTTP. */
  roots?: readonly string[];
  watch: boolean;
  /** The folder from which relative paths in the settings are read. */
  cwd: string;
  /** Variables that differ from those of the parent. */
  env?: Record<string, string>;
  /** The state that the previous process returned from `suspend`. */
  state?: Uint8Array;
}

/** The work that the child process can do. A `watch` lasts until it is cancelled. */
export type Task =
  | Work
  | { type: "serve"; call: Call; asJson: boolean }
  | { type: "serveTool"; call: ToolCall }
  | { type: "watch"; workspace: string; isRenewal?: boolean }
  | { type: "finish"; workspace: string }
  | { type: "check" }
  | { type: "suspend" }
  | { type: "close" };

/**
 * A message to the child. Without a task, it cancels the task with that id. The very first message is the
 * `ProcessOptions` instead.
 */
export interface Order {
  id: number;
  task?: Task;
  wantsProgress?: boolean;
}

export type ServiceEvent = {
  [Name in keyof ServiceEvents]: [Name, ...ServiceEvents[Name]];
}[keyof ServiceEvents];

export interface Report {
  id?: number;
  update?: Update;
  reply?: unknown;
  failure?: Failure;
  event?: ServiceEvent;
}

/** The reply to `check`. */
export interface Health {
  /** Whether anything is being indexed or answered. */
  isBusy: boolean;
  /** Whether a service has had to move to a temporary home. */
  hasLostHome: boolean;
  residentBytes: number;
}

export interface PerformOptions {
  signal?: AbortSignal;
  onUpdate?(update: Update): void;
}

interface Listener {
  onEvent(event: ServiceEvent): void;
  /** Called when the process ends without being asked to. */
  onLost(error: Error): void;
}

/** glibc gives each thread a heap of its own, and seldom returns a heap's free pages to the system. */
const ALLOCATOR = { MALLOC_ARENA_MAX: "2" };
/**
 * A young generation of 4 MB slows a pack by up to a fifth. A larger one than this would stay resident, and so would
 * the dead typed arrays that wait for its collection.
 */
const YOUNG_HEAP = "--max-semi-space-size=16";
/**
 * Less inlining saves a third of the optimiser's time, and memory that is never returned. It applies only to Node 20,
 * where it was measured.
 */
const LESS_INLINING = IS_MEASURED_V8 ? ["--max-inlined-bytecode-size-cumulative=150"] : [];
const GRACE_MS = 3000;

/** Runs the services in a child process, which ends with its parent. */
export class ServiceProcess {
  /** The result of the last check that got a reply. */
  health: Health = { isBusy: true, hasLostHome: false, residentBytes: 0 };
  missedChecks = 0;
  readonly #child: ChildProcess;
  readonly #ended: Promise<void>;
  readonly #waiting = new Map<number | undefined, (report: Report) => void>();
  #lastId = 0;
  #isClosing = false;

  constructor(options: ProcessOptions, { onEvent, onLost }: Listener) {
    // The parent's other flags, such as a loader or a debugger's port, would break or slow the child.
    const flags = process.execArgv.filter((flag) => /^--max.old.space.size=/.test(flag));
    const program = [
      packageFile("dist/bundle/service.cjs"),
      ...(options.roots?.length === 0 ? ["--stateless"] : []),
    ];
    this.#child = spawn(process.execPath, [YOUNG_HEAP, ...LESS_INLINING, ...flags, ...program], {
      stdio: ["ignore", "ignore", "inherit", "ipc"],
      serialization: "advanced",
      env: { ...ALLOCATOR, ...process.env, ...options.env },
      windowsHide: true,
    });
    this.#child.on("message", (report: Report) =>
      report.event ? onEvent(report.event) : this.#waiting.get(report.id)?.(report),
    );
    this.#ended = new Promise<string>((resolve) => {
      this.#child.on("error", ({ message }) => resolve(message));
      this.#child.on("exit", (code, signal) => resolve(signal ?? `exit code ${code}`));
    }).then((cause) => {
      const hint = "If it ran out of memory, raise --max-old-space-size in NODE_OPTIONS.";
      if (!this.#isClosing)
        onLost(new RepobriefError("service_closed", `The service's process has ended (${cause}).`, hint));
      for (const notify of this.#waiting.values()) notify({ failure: failureFrom(closedError()) });
    });
    this.#send(options);
  }

  perform(task: Task, { signal, onUpdate }: PerformOptions = {}): Promise<unknown> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      if (!this.#child.connected) throw closedError();
      const id = ++this.#lastId;
      const cancel = (): void => this.#send({ id });
      this.#send({ id, task, wantsProgress: onUpdate !== undefined });
      signal?.addEventListener("abort", cancel);
      // A cancelled call settles only when its work has stopped, so that the limit on concurrent work holds.
      this.#waiting.set(id, ({ update, reply, failure }) => {
        if (update) return onUpdate?.(update);
        this.#waiting.delete(id);
        if (task.type !== "watch") signal?.removeEventListener("abort", cancel);
        if (signal?.aborted) reject(signal.reason);
        else if (failure) reject(errorFrom(failure));
        else resolve(reply);
      });
    });
  }

  /**
   * Checks the child's health. Call it about once a second. Missed checks are counted instead of time, so that a
   * sleeping machine does not look like a stall.
   */
  check(): void {
    if (this.missedChecks++ > 0) return;
    const id = ++this.#lastId;
    this.#waiting.set(id, ({ reply }) => {
      this.#waiting.delete(id);
      this.missedChecks = 0;
      if (reply) this.health = reply as Health;
    });
    this.#send({ id, task: { type: "check" } });
  }

  /** Ends the process after its pending writes, or kills it if it hangs. Every write is safe to interrupt. */
  async close(): Promise<void> {
    this.#isClosing = true;
    this.#send({ id: ++this.#lastId, task: { type: "close" } });
    const killer = setTimeout(() => this.#child.kill("SIGKILL"), GRACE_MS);
    await this.#ended;
    clearTimeout(killer);
  }

  /** Sending fails only when the process has ended, which already rejects all waiting calls. */
  #send(message: Order | ProcessOptions): void {
    if (this.#child.connected) this.#child.send(message, () => undefined);
  }
}

export function closedError(): RepobriefError {
  const hint = "Try again once it has been restarted.";
  return new RepobriefError("service_closed", "The server is stopping.", hint);
}
