import { maxOf } from "../core/collections.js";
import type { Chunk } from "../core/outline.js";
import type { CandidateFile } from "../retrieve/candidate-file.js";
import { CHUNK_SIGNALS, type ChunkSignal, SIGNALS } from "../retrieve/signals.js";
import { type Signal, signalOf, softmax } from "./weights.js";

export interface RankedChunk extends Chunk {
  /** The sum of the chunk's signals. It is comparable only with the other chunks of the same file. */
  score: number;
  /** Builds the list of signals. This is a function because only the few chunks that are shown need the list. */
  explain(): Signal[];
  /** The probability that this is the wanted chunk, given its file. The chunks of a file add up to 1. */
  probability: number;
  /** Whether anything in the query matches the chunk. */
  isMatch: boolean;
}

const MATCH_SIGNALS: ReadonlySet<ChunkSignal> = new Set([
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

/** Scores the chunks of one file from the signals that have been measured so far. */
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
    // A result list needs only one chunk of a function, so the others lose score. They are as likely to be needed, so
    // the probabilities above are computed first.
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
    const isMatchSignal = MATCH_SIGNALS.has(name);
    this.#terms.push({ name, values, scale, weight });
    for (let at = 0; at < values.length; at++) {
      if (!values[at]) continue;
      (scores[at] as number) += ((values[at] as number) / scale) * weight;
      if (isMatchSignal) isMatch[at] = 1;
    }
  }
}
