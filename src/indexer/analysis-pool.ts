import { availableParallelism } from "node:os";
import { messageOf, RepobriefError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import { Thread, ThreadLostError } from "../core/thread.js";
import type { Analysis, AnalysisJob } from "./analyse.js";
import type { CountJob, Counts } from "./first-answer/count-terms.js";

/** Each thread holds its own grammars and heap, and beyond this the reader cannot feed them. */
const MAX_THREADS = 8;
/** A thread is slow to start, so the next one starts only when this many jobs wait. */
const QUEUE_PER_THREAD = 16;

/** Each kind of job has its own kind of reply. */
type PoolThread = Thread<AnalysisJob | CountJob, Analysis | Counts>;

export interface PoolOptions {
  script?: string;
  /** How long the parser may take over a file of this many bytes. */
  deadlineMs?: (bytes: number) => number;
}

/** Worker threads, started as the queue grows. A file that hangs or kills one is taken as plain text. */
export class AnalysisPool {
  readonly #threads: PoolThread[];
  readonly #deadlineMs: (bytes: number) => number;

  constructor({ script = packageFile("dist/indexer/analysis-thread.js"), deadlineMs }: PoolOptions = {}) {
    this.#threads = Array.from(
      { length: Math.min(availableParallelism(), MAX_THREADS) },
      () => new Thread(script),
    );
    // Far above what sound source needs, so that a busy machine gives the same outlines as an idle one.
    this.#deadlineMs = deadlineMs ?? ((bytes): number => 10_000 + bytes / 200);
  }

  /** How many jobs to keep in flight. */
  get capacity(): number {
    return this.#threads.length * QUEUE_PER_THREAD * 2;
  }

  /** Starts one thread ahead of its first job. */
  start(): void {
    this.#pick().start();
  }

  async analyse(request: Omit<AnalysisJob, "deadlineMs">): Promise<Analysis> {
    const job = { ...request, deadlineMs: this.#deadlineMs(request.bytes.length) };
    try {
      // The parser stops by itself at its deadline. This one is for when it cannot.
      return (await this.#pick().run(job, job.deadlineMs * 2)) as Analysis;
    } catch (error) {
      if (error instanceof RepobriefError) throw error;
      const cause = error instanceof ThreadLostError ? error.message : `failed (${messageOf(error)})`;
      return this.#pick().run({
        ...job,
        outline: undefined,
        problem: `the parser ${cause}`,
      }) as Promise<Analysis>;
    }
  }

  /** There is always enough of this to be worth starting every thread. */
  count(job: CountJob): Promise<Counts> {
    const run = (): Promise<Counts> =>
      leastBusy(this.#threads).run(job, this.#deadlineMs(job.bytes.length) * 2) as Promise<Counts>;
    // No text can break counting, so a thread that is lost was lost for another reason.
    return run().catch((error: unknown) =>
      error instanceof ThreadLostError ? run() : Promise.reject(error),
    );
  }

  async stop(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.stop()));
  }

  /** The least busy of those that run, unless all their queues are full. */
  #pick(): PoolThread {
    const running = this.#threads.filter(({ isStarted, load }) => isStarted && load < QUEUE_PER_THREAD);
    return leastBusy(running.length > 0 ? running : this.#threads);
  }
}

function leastBusy(threads: readonly PoolThread[]): PoolThread {
  return threads.reduce((best, thread) => (thread.load < best.load ? thread : best));
}
