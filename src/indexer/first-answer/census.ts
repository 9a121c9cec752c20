import { inBatches, sum } from "../../core/collections.js";
import { forEachLimited } from "../../core/concurrency.js";
import type { Run } from "../../core/run.js";
import { decodeAs, UTF8 } from "../../text/decode.js";
import type { FileSet } from "../../workspace/file-set.js";
import type { AnalysisPool } from "../analysis-pool.js";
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

/** Counts the terms in every file, without parsing any. */
export async function takeCensus(
  { files, view, pool }: { files: FileSet; view: View; pool: AnalysisPool },
  terms: readonly string[],
  run: Run,
): Promise<Census> {
  const [lengths, lists] = [new Uint32Array(view.files.length), terms.map((): number[] => [])];
  const batches = inBatches([...view.files.keys()], BATCH_BYTES, (file) => view.table.at(file).size);
  const isThreaded = sum(view.files, ({ size }) => size) > UNTHREADED_BYTES;
  const count = async (job: CountJob): Promise<Counts> => (isThreaded ? pool.count(job) : countTerms(job));
  let done = 0;
  await forEachLimited(batches, { count: IN_FLIGHT, weight: 0, weightOf: () => 0 }, async (batch) => {
    const [texts, ends]: [Buffer[], number[]] = [[], []];
    for (const { record, encoding } of view.sourcesAt(batch)) {
      await run.pause();
      const bytes = await (files.readUnchecked?.(record) ?? files.read(record));
      const text = encoding === UTF8 ? bytes : Buffer.from(decodeAs(bytes, encoding));
      texts.push(text);
      ends.push((ends.at(-1) ?? 0) + text.length);
    }
    const { lengths: own, found } = await count({ terms, bytes: Buffer.concat(texts), ends });
    const [first = 0] = batch;
    lengths.set(own, first);
    for (let at = 0; at < found.length; at += 3)
      lists[found[at + 1] as number]?.push(first + (found[at] as number), found[at + 2] as number);
    done += batch.length;
    run.progress("reading", done, view.files.length);
  });
  return { lengths, postings: new Map(terms.map((term, at) => [term, lists[at] as number[]])) };
}
