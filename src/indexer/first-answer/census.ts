import { sum } from "../../core/collections.js";
import type { FileId } from "../../core/files.js";
import type { Run } from "../../core/run.js";
import { decodeAs, UTF8 } from "../../text/decode.js";
import type { FileSet } from "../../workspace/file-set.js";
import type { ReadListener } from "../../workspace/scan.js";
import type { AnalysisPool } from "../analysis-pool.js";
import type { Source } from "../source.js";
import type { View } from "../view.js";
import { type CountJob, type Counts, countTerms } from "./count-terms.js";

/** The occurrences of some terms in a list of files, by file id. */
export interface Census {
  /** By file, its number of words. */
  lengths: Uint32Array;
  /** By term, pairs of a file and a count. */
  postings: Map<string, number[]>;
}

const BATCH_BYTES = 1024 * 1024;
/** How many batches are counted at once. */
const IN_FLIGHT = 8;
/** Up to this size, counting takes about as long as starting a thread and loading a grammar. */
const UNTHREADED_BYTES = 16 * 1024 * 1024;
/** A scan that has read less than this may end before a thread has started. */
const SMALL_SCAN_BYTES = 4 * 1024 * 1024;

/** Counts some terms in every file, without parsing any. Files can be counted while a scan has their bytes. */
export class CensusTaker {
  readonly startedAt = performance.now();
  /** Texts are numbered in the order in which they are added. This has each path's latest. */
  readonly #numbers = new Map<string, number>();
  #textCount = 0;
  #batch = { bytes: Buffer.alloc(0), ends: [] as number[] };
  /** Each batch's counts, or its failure, once they are known. */
  readonly #results: Promise<Counts>[] = [];
  readonly #running = new Set<Promise<unknown>>();
  #scannedBytes = 0;
  #isThreaded = true;

  constructor(
    private readonly terms: readonly string[],
    private readonly pool: AnalysisPool,
  ) {}

  covers(terms: readonly string[]): boolean {
    return terms.every((term) => this.terms.includes(term));
  }

  /** It never holds the scan up. A file that it has no room for is read again by `complete`. */
  readonly onRead: ReadListener = (path, bytes, encoding) => {
    this.#scannedBytes += bytes.length;
    if (this.#scannedBytes > SMALL_SCAN_BYTES && this.#running.size < IN_FLIGHT)
      this.#add(path, bytes, encoding);
  };

  /** Counts the files that the scan has left. */
  async complete({ files, view, run }: { files: FileSet; view: View; run: Run }): Promise<Census> {
    this.#isThreaded = sum(view.files, ({ size }) => size) > UNTHREADED_BYTES;
    /** By text, its file. A text that is not in the view has none. */
    const ids: (FileId | undefined)[] = [];
    for (const [id, { path }] of view.files.entries()) {
      const [{ record, encoding }] = view.sourcesAt([id]) as [Source];
      if (record.isUnsaved || !this.#numbers.has(path)) {
        while (this.#running.size >= IN_FLIGHT) await Promise.race(this.#running);
        await run.pause();
        this.#add(path, await (files.readUnchecked?.(record) ?? files.read(record)), encoding);
        run.progress("reading", id, view.files.length);
      }
      ids[this.#numbers.get(path) as number] = id;
    }
    this.#send();
    const results = await Promise.all(this.#results);
    run.progress("reading", view.files.length, view.files.length);
    return censusOf(results, ids, this.terms, view.files.length);
  }

  #add(path: string, bytes: Buffer, encoding: string): void {
    const text = encoding === UTF8 ? bytes : Buffer.from(decodeAs(bytes, encoding));
    if ((this.#batch.ends.at(-1) ?? 0) + text.length > this.#batch.bytes.length) {
      this.#send();
      this.#batch.bytes = Buffer.allocUnsafe(Math.max(BATCH_BYTES, text.length));
    }
    const { bytes: all, ends } = this.#batch;
    const start = ends.at(-1) ?? 0;
    ends.push(start + text.copy(all, start));
    this.#numbers.set(path, this.#textCount++);
  }

  #send(): void {
    const job: CountJob = { terms: this.terms, ...this.#batch };
    if (job.ends.length === 0) return;
    this.#batch = { bytes: Buffer.alloc(0), ends: [] };
    const result = this.#isThreaded ? this.pool.count(job) : Promise.resolve(countTerms(job));
    this.#results.push(result);
    const running: Promise<unknown> = Promise.allSettled([result]).then(() => this.#running.delete(running));
    this.#running.add(running);
  }
}

function censusOf(
  results: readonly Counts[],
  ids: readonly (FileId | undefined)[],
  terms: readonly string[],
  fileCount: number,
): Census {
  const [lengths, lists] = [new Uint32Array(fileCount), terms.map((): number[] => [])];
  let first = 0;
  for (const { lengths: own, found } of results) {
    own.forEach((length, text) => {
      const id = ids[first + text];
      if (id !== undefined) lengths[id] = length;
    });
    for (let at = 0; at < found.length; at += 3) {
      const id = ids[first + (found[at] as number)];
      if (id !== undefined) lists[found[at + 1] as number]?.push(id, found[at + 2] as number);
    }
    first += own.length;
  }
  return { lengths, postings: new Map(terms.map((term, at) => [term, lists[at] as number[]])) };
}
