import { parentPort, Worker } from "node:worker_threads";
import { codeOf, messageOf } from "./errors.js";

type Message<Reply> = { reply: Reply } | { failure: { message: string; code: string | undefined } };

interface Call<Job, Reply> {
  job: Job;
  deadlineMs: number | undefined;
  resolve(reply: Reply): void;
  reject(error: Error): void;
}

/** The thread hung or died while it worked on this job. */
export class ThreadLostError extends Error {}

/**
 * A worker thread that takes jobs in order. A job's deadline runs from when the worker reaches it, so
 * jobs can be queued ahead. A hang or crash fails only that job: a new worker gets the rest.
 * An idle thread does not keep the process alive.
 */
export class Thread<Job, Reply> {
  #worker: Worker | undefined;
  #timer: NodeJS.Timeout | undefined;
  readonly #calls: Call<Job, Reply>[] = [];

  constructor(private readonly script: string) {}

  get load(): number {
    return this.#calls.length;
  }

  run(job: Job, deadlineMs?: number): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#calls.push({ job, deadlineMs, resolve, reject });
      this.#post(job);
      if (this.#calls.length === 1) this.#watchFirst();
    });
  }

  /** Ends the worker and fails what is queued. A later job starts a new one. */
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
    const worker = new Worker(this.script, { execArgv: [] });
    worker.on("message", (message: Message<Reply>) => {
      if (worker !== this.#worker) return;
      const call = this.#calls.shift();
      this.#watchFirst();
      if ("reply" in message) call?.resolve(message.reply);
      else call?.reject(Object.assign(new Error(message.failure.message), { code: message.failure.code }));
    });
    worker.on("error", (error) => this.#replace(worker, `crashed (${messageOf(error)})`));
    worker.on("exit", (code) => this.#replace(worker, `exited with code ${code}`));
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
    this.#timer = setTimeout(() => this.#replace(worker, `gave no answer in ${deadlineMs} ms`), deadlineMs);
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

/** The worker's side of a `Thread`. */
export function serveJobs<Job, Reply>(handle: (job: Job) => Reply | Promise<Reply>): void {
  const answer = async (job: Job): Promise<Message<Reply>> => {
    try {
      return { reply: await handle(job) };
    } catch (error) {
      // After a WebAssembly trap its memory cannot be trusted: die, and be replaced.
      if (error instanceof Error && error.name === "RuntimeError") throw error;
      return { failure: { message: messageOf(error), code: codeOf(error) } };
    }
  };
  let previous = Promise.resolve();
  parentPort?.on("message", (job: Job) => {
    previous = previous.then(async () => parentPort?.postMessage(await answer(job)));
  });
}
