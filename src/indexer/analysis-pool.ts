import { availableParallelism } from "node:os";
import { sum } from "../core/collections.js";
import { messageOf, RepobriefError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import { Thread, ThreadLostError } from "../core/thread.js";
import { UTF8 } from "../text/decode.js";
import type { Analysis, AnalysisJob } from "./analyse.js";
import type { CountJob, Counts } from "./first-answer/count-terms.js";

/** Each thread holds its own grammars and heap, and beyond this the reader cannot feed them. */
const MAX_THREADS = 8;
const JOBS_PER_THREAD = 32;
/** Half of V8's default, all of which stays resident. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 24 };
/** A new thread spends as long on its grammars and on unoptimised code as a warm one does on so much source. */
const BYTES_PER_THREAD = 640 * 1024;
/** What any file costs, in bytes of source. */
const FILE_BYTES = 1024;
/** A larger file leaves its thread holding well over 100 MB more than before. */
const SWELLING_BYTES = 2 * 1024 * 1024;

/** Each kind of job has its own kind of reply. */
type PoolThread = Thread<AnalysisJob | CountJob, Analysis | Counts>;

export interface PoolOptions {
  script?: string;
  /** How long the parser may take over a file of this many bytes. */
  deadlineMs?: (bytes: number) => number;
}

/** Worker threads, started as the work grows. A file that hangs or kills one is taken as plain text. */
export class AnalysisPool {
  readonly #threads: PoolThread[];
  /** How many of the threads take jobs. One that was ended or lost still counts, and starts again. */
  #enlisted = 1;
  /** Each is ended once it is idle, since neither its heap nor the parser's memory would shrink. */
  readonly #swollen = new Set<PoolThread>();
  readonly #deadlineMs: (bytes: number) => number;

  constructor({ script = packageFile("dist/indexer/analysis-thread.js"), deadlineMs }: PoolOptions = {}) {
    this.#threads = Array.from(
      { length: Math.min(availableParallelism(), MAX_THREADS) },
      () => new Thread(script, THREAD_LIMITS),
    );
    // Far above what sound source needs, so that a busy machine gives the same outlines as an idle one.
    this.#deadlineMs = deadlineMs ?? ((bytes): number => 10_000 + bytes / 200);
  }

  /** How many threads it may start. */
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

  /** Puts to work as many threads as these files, by their sizes, are worth. */
  expect(sizes: readonly number[]): void {
    const wanted = Math.ceil(sum(sizes, (size) => size + FILE_BYTES) / BYTES_PER_THREAD);
    this.#enlisted = Math.max(this.#enlisted, Math.min(wanted, sizes.length));
  }

  /** Has one thread load a grammar ahead of its first file. */
  async prepare(grammar: string | undefined): Promise<void> {
    await this.analyse({ bytes: new Uint8Array(0), encoding: UTF8, grammar, wantTerms: false });
  }

  async analyse(request: Omit<AnalysisJob, "deadlineMs">): Promise<Analysis> {
    const job = { ...request, deadlineMs: this.#deadlineMs(request.bytes.length) };
    const thread = this.#pick();
    try {
      // The parser stops by itself at its deadline. This one is for when it cannot.
      const analysis = (await thread.run(job, job.deadlineMs * 2)) as Analysis;
      if (job.bytes.length > SWELLING_BYTES) this.#swollen.add(thread);
      if (thread.load === 0 && this.#swollen.delete(thread)) await thread.stop();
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

  /** There is always enough of this to be worth starting every thread. */
  count(job: CountJob): Promise<Counts> {
    this.#enlisted = this.#threads.length;
    const run = (): Promise<Counts> =>
      this.#pick().run(job, this.#deadlineMs(job.bytes.length) * 2) as Promise<Counts>;
    // No text can break counting, so a thread that is lost was lost for another reason.
    return run().catch((error: unknown) =>
      error instanceof ThreadLostError ? run() : Promise.reject(error),
    );
  }

  async stop(): Promise<void> {
    this.#enlisted = 1;
    await Promise.all(this.#threads.map((thread) => thread.stop()));
  }

  /** The least busy. One that runs wins a tie. */
  #pick(): PoolThread {
    const costOf = ({ load, isStarted }: PoolThread): number => load + (isStarted ? 0 : 0.5);
    return this.#threads
      .slice(0, this.#enlisted)
      .reduce((best, each) => (costOf(each) < costOf(best) ? each : best));
  }
}
