import * as z from "zod";
import { groupBy } from "../../src/core/collections.js";
import type { Signal } from "../../src/rank/weights.js";
import { CHUNK_SIGNALS, FILE_SIGNALS } from "../../src/retrieve/signals.js";
import { caseSchema, type SetCase } from "./cases.js";
import type { Place } from "./metrics.js";

/** A search result, with its path relative to the repository. */
export interface Result extends Place {
  signals: Signal[];
}

/** By signal. One that is left out measures 0. */
const measures = z.record(z.string(), z.number());
const chunk = z.object({ startLine: z.int(), endLine: z.int(), measures });
/** A file's chunks are those that the search returned, best first. Only gold files and the first files have any. */
const file = z.object({ path: z.string(), measures, chunks: z.array(chunk) });
/** What was measured for one case, from which weights can be fitted without searching again. Files are best first. */
export const sampleSchema = z.object({ case: caseSchema, set: z.string(), files: z.array(file) });

export type Measures = z.output<typeof measures>;
export type SampleChunk = z.output<typeof chunk>;
export type SampleFile = z.output<typeof file>;
export type Sample = z.output<typeof sampleSchema>;

const FILES_WITH_CHUNKS = 10;

function measuresOf(signals: readonly Signal[], kind: object): Measures {
  return Object.fromEntries(
    signals
      .filter(({ name }) => Object.hasOwn(kind, name))
      .map(({ name, measure }) => [name, Number(measure.toFixed(4))]),
  );
}

export function sampleOf({ case: labels, set }: SetCase, results: readonly Result[]): Sample {
  const gold = new Set([...labels.gold_files, ...(labels.targets ?? []).map(({ path }) => path)]);
  const files = Array.from(
    groupBy(results, ({ path }) => path),
    ([path, chunks], rank): SampleFile => ({
      path,
      measures: measuresOf(chunks[0]?.signals ?? [], FILE_SIGNALS),
      chunks: (rank < FILES_WITH_CHUNKS || gold.has(path) ? chunks : []).map(
        ({ startLine, endLine, signals }) => ({
          startLine,
          endLine,
          measures: measuresOf(signals, CHUNK_SIGNALS),
        }),
      ),
    }),
  );
  return { case: labels, set, files };
}
