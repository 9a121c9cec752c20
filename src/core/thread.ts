import { parentPort, type ResourceLimits, Worker } from "node:worker_threads";
import { codeOf, type ErrorCode, messageOf, RepobriefError } from "./errors.js";
import type { Remedy } from "./notice.js";

/** A serialisable error. An `Error` loses its custom fields when it is posted to another thread. */
export interface Failure {
  message: string;
  code: string | undefined;
  /** Without the advice of the remedy. */
  hint: string | undefined;
  remedy?: Remedy;
  stack?: string;
}

type Message<Reply> = { ready: true } | { reply: Reply } | { failure: Failure };

/** The extra time that a new worker gets to load its modules, added to its first job's deadline. */
const STARTUP_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Call<Job, Reply> {
  job: Job;
  deadlineMs: number | undefined;
  resolve(reply: Reply): void;
  reject(error: Error): void;
}

/** Thrown when the thread hangs or dies while working on a job. */
export class ThreadLostError extends Error {}

/**
 * A worker thread that takes jobs in order. A job's deadline runs from when the worker reaches it, so
 * jobs can be queued ahead. A hang or crash fails only that job: a new worker gets the rest.
 * An idle thread does not keep the process alive.
 */
export class Thread<Job, Reply> {
  #worker: Worker | undefined;
  #isReady = false;
  #timer: NodeJS.Timeout | undefined;
  readonly #calls: Call<Job, Reply>[] = [];

  constructor(
    private readonly script: string,
    private readonly limits?: ResourceLimits,
  ) {}

  get load(): number {
    return this.#calls.length;
  }

  get isStarted(): boolean {
    return this.#worker !== undefined;
  }

  run(job: Job, deadlineMs?: number): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const wasIdle = this.#calls.length === 0;
      try {
        // Posting throws if the job cannot be cloned, so the job is queued only afterwards.
        this.#post(job);
        this.#calls.push({ job, deadlineMs, resolve, reject });
      } finally {
        if (wasIdle) this.#watchFirst();
      }
    });
  }

  /** Starts the worker ahead of its first job. */
  start(): void {
    if (this.#worker) return;
    this.#worker = this.#start();
    this.#worker.unref();
  }

  /** Ends the worker and rejects the queued jobs. A later job starts a new worker. */
  async stop(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    clearTimeout(this.#timer);
    for (const call of this.#calls.splice(0)) call.reject(new Error("The worker thread was stopped."));
    await worker?.terminate();
  }

  #post(job: Job): void {
    this.#worker ??= this.#start();
    this.#worker.postMessage(job);
  }

  #start(): Worker {
    // The host's flags, such as --input-type or a loader, would break or slow the worker.
    const worker = new Worker(this.script, { execArgv: [], resourceLimits: this.limits });
    this.#isReady = false;
    worker.on("message", (message: Message<Reply>) => {
      if (worker !== this.#worker) return;
      if ("ready" in message) this.#isReady = true;
      else if ("reply" in message) this.#calls.shift()?.resolve(message.reply);
      else this.#calls.shift()?.reject(errorFrom(message.failure));
      this.#watchFirst();
    });
    // An error event can overtake earlier replies, so the crash is handled at exit,
    // when all replies have arrived.
    let crash: string | undefined;
    worker.on("error", (error) => {
      crash = `crashed (${messageOf(error)})`;
    });
    worker.on("exit", (code) => this.#replace(worker, crash ?? `exited with code ${code}`));
    return worker;
  }

  #watchFirst(): void {
    clearTimeout(this.#timer);
    const [call] = this.#calls;
    const worker = this.#worker;
    if (!worker) return;
    if (!call) {
      worker.unref();
      return;
    }
    worker.ref();
    const { deadlineMs } = call;
    if (deadlineMs === undefined) return;
    const expire = (): void => {
      const isStillWaiting = this.#timer === timer && this.#calls[0] === call;
      if (isStillWaiting) this.#replace(worker, `gave no answer in ${deadlineMs} ms`);
    };
    const waitMs = Math.min(deadlineMs + (this.#isReady ? 0 : STARTUP_MS), LONGEST_TIMER_MS);
    // If this thread was itself busy, the reply may already be waiting, so pending
    // messages are handled first.
    const timer = setTimeout(() => setImmediate(expire), waitMs);
    this.#timer = timer;
  }

  #replace(worker: Worker, cause: string): void {
    if (worker !== this.#worker) return;
    this.#worker = undefined;
    void worker.terminate();
    this.#calls.shift()?.reject(new ThreadLostError(cause));
    for (const call of this.#calls) this.#post(call.job);
    this.#watchFirst();
  }
}

export function failureFrom(error: unknown): Failure {
  const own = error instanceof RepobriefError ? error : undefined;
  return {
    message: messageOf(error),
    code: codeOf(error),
    hint: own?.generalHint,
    remedy: own?.remedy,
    stack: error instanceof Error ? error.stack : undefined,
  };
}

export function errorFrom({ message, code, hint, remedy, stack }: Failure): Error {
  if (hint !== undefined) return new RepobriefError(code as ErrorCode, message, hint, { remedy });
  return Object.assign(new Error(message), { code }, stack && { stack });
}

/** The worker's side of a `Thread`. The buffers that `buffersOf` lists are moved to the caller, and not copied. */
export function serveJobs<Job, Reply>(
  handle: (job: Job) => Reply | Promise<Reply>,
  buffersOf: (reply: Reply) => ArrayBuffer[] = () => [],
): void {
  const send = (message: Message<Reply>): void =>
    parentPort?.postMessage(message, "reply" in message ? buffersOf(message.reply) : []);
  const answer = async (job: Job): Promise<void> => {
    try {
      send({ reply: await handle(job) });
    } catch (error) {
      // WebAssembly memory cannot be trusted after a trap, so the worker dies and is replaced.
      if (error instanceof Error && error.name === "RuntimeError") throw error;
      send({ failure: failureFrom(error) });
    }
  };
  let previous = Promise.resolve();
  parentPort?.on("message", (job: Job) => {
    previous = previous.then(() => answer(job));
  });
  send({ ready: true });
}
