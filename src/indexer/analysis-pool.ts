import { availableParallelism } from "node:os";
import { sum } from "../core/collections.js";
import { messageOf, RepobriefError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import { Thread, ThreadLostError } from "../core/thread.js";
import { UTF8 } from "../text/decode.js";
import type { Analysis, AnalysisJob } from "./analyse.js";
import type { CountJob, Counts } from "./first-answer/count-terms.js";

/** Each thread holds its own grammars and heap, and one reader cannot feed more threads than this. */
const MAX_THREADS = 8;
const JOBS_PER_THREAD = 32;
/** Half of V8's default, since the whole young generation stays resident. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 24 };
/** A new thread's warm-up costs as much time as parsing this much source, so less work does not justify one. */
const BYTES_PER_THREAD = 640 * 1024;
/** The fixed cost of any file, expressed in bytes of source. */
const FILE_BYTES = 1024;
/** A parser starts with 32 MB. One that has outgrown this is worth a new thread's warm-up. */
const MAX_PARSER_BYTES = 80 * 1024 * 1024;

/** Each kind of job has its own kind of reply. */
type PoolThread = Thread<AnalysisJob | CountJob, Analysis | Counts>;

export interface PoolOptions {
  script?: string;
  /** How long the parser may take over a file of this many bytes. */
  deadlineMs?: (bytes: number) => number;
}

/** Worker threads that start as the work grows. A file that hangs or kills a thread is treated as plain text. */
export class AnalysisPool {
  readonly #threads: PoolThread[];
  /** How many of the threads take jobs. A thread that was stopped or lost still counts, and restarts. */
  #activeCount = 1;
  /** By thread, the bytes of its unfinished jobs. */
  readonly #backlogs = new Map<PoolThread, number>();
  /** Threads whose parser has grown. Their memory would never shrink, so each runs out of jobs and is stopped. */
  readonly #oversized = new Set<PoolThread>();
  readonly #deadlineMs: (bytes: number) => number;

  constructor({ script = packageFile("dist/indexer/analysis-thread.js"), deadlineMs }: PoolOptions = {}) {
    this.#threads = Array.from(
      { length: Math.min(availableParallelism(), MAX_THREADS) },
      () => new Thread(script, THREAD_LIMITS),
    );
    // The deadline is far above what valid source needs, so that a busy machine gives the same outlines.
    this.#deadlineMs = deadlineMs ?? ((bytes): number => 10_000 + bytes / 200);
  }

  /** How many threads the pool may start. */
  get size(): number {
    return this.#threads.length;
  }

  /** How many jobs to keep in flight. */
  get capacity(): number {
    return this.#threads.length * JOBS_PER_THREAD;
  }

  /** Starts one thread ahead of its first job. */
  start(): void {
    this.#pick().start();
  }

  /** Activates as many threads as files of these sizes justify. */
  expect(sizes: readonly number[]): void {
    const wanted = Math.ceil(sum(sizes, (size) => size + FILE_BYTES) / BYTES_PER_THREAD);
    this.#activeCount = Math.max(this.#activeCount, Math.min(wanted, sizes.length));
  }

  /** Has one thread load a grammar ahead of its first file. */
  async prepare(grammar: string | undefined): Promise<void> {
    await this.analyse({ bytes: new Uint8Array(0), encoding: UTF8, grammar, wantTerms: false });
  }

  async analyse(request: Omit<AnalysisJob, "deadlineMs">): Promise<Analysis> {
    const job = { ...request, deadlineMs: this.#deadlineMs(request.bytes.length) };
    const thread = this.#pick();
    try {
      const analysis = (await this.#run(thread, job)) as Analysis;
      if (analysis.parserBytes > MAX_PARSER_BYTES) this.#oversized.add(thread);
      if (thread.load === 0 && this.#oversized.delete(thread)) await thread.stop();
      return analysis;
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

  /** Counts terms in a thread. Counting is sent here only for large workspaces, so it uses every thread. */
  count(job: CountJob): Promise<Counts> {
    this.#activeCount = this.#threads.length;
    const run = (): Promise<Counts> => this.#run(this.#pick(), job) as Promise<Counts>;
    // No text can break counting, so a lost thread had another cause and the job is retried.
    return run().catch((error: unknown) =>
      error instanceof ThreadLostError ? run() : Promise.reject(error),
    );
  }

  async stop(): Promise<void> {
    this.#activeCount = 1;
    this.#oversized.clear();
    await Promise.all(this.#threads.map((thread) => thread.stop()));
  }

  async #run(thread: PoolThread, job: AnalysisJob | CountJob): Promise<Analysis | Counts> {
    const { length } = job.bytes;
    const note = (bytes: number): unknown =>
      this.#backlogs.set(thread, (this.#backlogs.get(thread) ?? 0) + bytes);
    note(length + FILE_BYTES);
    try {
      // The parser stops by itself at its deadline. This longer timeout is for when it cannot.
      return await thread.run(job, this.#deadlineMs(length) * 2);
    } finally {
      note(-length - FILE_BYTES);
    }
  }

  /** Picks the thread with the least left to do. A running thread wins a tie. */
  #pick(): PoolThread {
    const costOf = (thread: PoolThread): number =>
      this.#oversized.has(thread)
        ? Number.POSITIVE_INFINITY
        : (this.#backlogs.get(thread) ?? 0) + (thread.isStarted ? 0 : 1);
    return this.#threads
      .slice(0, this.#activeCount)
      .reduce((best, each) => (costOf(each) < costOf(best) ? each : best));
  }
}
