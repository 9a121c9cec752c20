import { maxOf } from "../core/collections.js";
import type { Chunk } from "../core/outline.js";
import type { CandidateFile } from "../retrieve/candidate-file.js";
import { CHUNK_SIGNALS, type ChunkSignal, SIGNALS } from "../retrieve/signals.js";
import { type Signal, signalOf, softmax } from "./weights.js";

export interface RankedChunk extends Chunk {
  /** The sum of its signals, which compares it only with the other chunks of its file. */
  score: number;
  /** Makes the signals, which only the few chunks that are shown need. */
  explain(): Signal[];
  /** The probability that it is the chunk wanted, if its file is. A file's chunks add up to 1. */
  probability: number;
  /** Whether anything in the query points at it. */
  isMatch: boolean;
}

const POINTERS: ReadonlySet<ChunkSignal> = new Set([
  "chunk-all",
  "chunk-line",
  "chunk-frame",
  "chunk-quoted",
  "chunk-quoted-exactly",
  "chunk-nearest",
  "chunk-related",
  "chunk-cursor",
]);
const SIGNAL_NAMES = Object.keys(CHUNK_SIGNALS) as ChunkSignal[];

/** The scores of one file's chunks, from what has been measured of them so far. */
export class ChunkScores {
  readonly scores: Float64Array;
  readonly probabilities: readonly number[];
  readonly isMatch: Uint8Array;
  readonly #terms: { name: ChunkSignal; values: Float64Array; scale: number; weight: number }[] = [];

  constructor(
    private readonly candidate: CandidateFile,
    private readonly weights: ReadonlyMap<string, number>,
  ) {
    const count = candidate.features.chunkCount;
    [this.scores, this.isMatch] = [new Float64Array(count), new Uint8Array(count)];
    for (const name of SIGNAL_NAMES) {
      const values = candidate.columns.get(name);
      if (values) this.#add(name, values);
    }
    this.probabilities = softmax(this.scores);
    // The rest of a function is as likely to be needed, but a list of results has pointed at the function already.
    const rest = new Float64Array(count);
    for (const { from, to } of candidate.functions) {
      let best = from;
      for (let at = from + 1; at < to; at++)
        if ((this.scores[at] as number) > (this.scores[best] as number)) best = at;
      for (let at = from; at < to; at++) if (at !== best) rest[at] = 1;
    }
    this.#add("chunk-rest", rest);
  }

  explain(index: number): Signal[] {
    return this.#terms
      .filter(({ values }) => values[index])
      .map(({ name, values, scale, weight }) => signalOf(name, (values[index] as number) / scale, weight));
  }

  chunk(index: number): RankedChunk {
    const { startLine, endLine, type } = this.candidate.features.chunk(index);
    return {
      startLine,
      endLine,
      type,
      score: this.scores[index] as number,
      probability: this.probabilities[index] as number,
      isMatch: this.isMatch[index] === 1,
      explain: () => this.explain(index),
    };
  }

  #add(name: ChunkSignal, values: Float64Array): void {
    const { scores, isMatch } = this;
    const scale = SIGNALS[name]?.relative ? maxOf(values) : 1;
    const weight = this.weights.get(name) ?? 0;
    const isPointer = POINTERS.has(name);
    this.#terms.push({ name, values, scale, weight });
    for (let at = 0; at < values.length; at++) {
      if (!values[at]) continue;
      (scores[at] as number) += ((values[at] as number) / scale) * weight;
      if (isPointer) isMatch[at] = 1;
    }
  }
}
