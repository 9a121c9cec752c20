import { groupBy } from "../../src/core/collections.js";
import type { Signal } from "../../src/rank/weights.js";
import { CHUNK_SIGNALS, FILE_SIGNALS } from "../../src/retrieve/signals.js";
import type { SetCase } from "./cases.js";
import type { Place } from "./metrics.js";

/** A search result, with its path relative to the repository. */
export interface Result extends Place {
  signals: Signal[];
}

/** By signal. One that is left out measures 0. */
export type Measures = Record<string, number>;

export interface SampleChunk {
  startLine: number;
  endLine: number;
  measures: Measures;
}

export interface SampleFile {
  path: string;
  measures: Measures;
  /** Those that the search returned, best first. Empty unless the file is gold or among the first. */
  chunks: SampleChunk[];
}

/** What was measured for one case, from which weights can be fitted without searching again. */
export interface Sample extends SetCase {
  /** Best first. */
  files: SampleFile[];
}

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
