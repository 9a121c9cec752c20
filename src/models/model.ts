import { RepobriefError } from "../core/errors.js";
import type { Run } from "../core/run.js";

/** What became of the text at `index`: its vector, or why the provider will not take it. */
export type Embedded = { index: number; vector: Float32Array } | { index: number; refusal: string };

/** Turns text into vectors of length 1, or into all zeros where a text has nothing that the model knows. */
export interface Embedder {
  /** The kinds differ in what a text costs: microseconds, tens of milliseconds, or money. */
  readonly kind: "static" | "neural" | "remote";
  /** A search is waiting for this vector, so a failing provider gets few retries. */
  embedQuery(text: string, run: Run): Promise<Float32Array>;
  /**
   * Only remote embedders have this. It embeds a fixed text, whose vector tells which model answers to the name.
   * With `isUrgent`, a failing provider gets as few retries as for a query.
   */
  probe?(run: Run, isUrgent: boolean): Promise<Float32Array>;
  /** Only static embedders have this. It caches short texts, so the vector must not be changed. */
  embedNow?(text: string): Float32Array;
  /**
   * Passes results to `take` as they are ready, in any order, and never makes two calls at once. A failure
   * throws a `ModelError`, and the results that were delivered before it stay valid.
   */
  embedAll(texts: readonly string[], run: Run, take: (done: Embedded[]) => Promise<void>): Promise<void>;
  close?(): Promise<void>;
}

export interface Reranker {
  /** How well each text answers the query, as log-odds. */
  score(query: string, texts: readonly string[], run: Run): Promise<number[]>;
  close?(): Promise<void>;
}

/** A model cannot be downloaded or used. A search then goes on without the model. */
export class ModelError extends RepobriefError {
  constructor(message: string, hint: string, options?: ErrorOptions) {
    super("model_failed", message, hint, options);
  }
}

/** Scales a vector to length 1, in place. Zeros stay zeros. */
export function normalise(vector: Float32Array): Float32Array {
  let squares = 0;
  for (let i = 0; i < vector.length; i++) squares += (vector[i] as number) * (vector[i] as number);
  const scale = squares > 0 ? 1 / Math.sqrt(squares) : 0;
  for (let i = 0; i < vector.length; i++) vector[i] = (vector[i] as number) * scale;
  return vector;
}

export function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] as number) * (b[i] as number);
  return total;
}

/** One model's vectors of one text vary a little with its hardware and number format. Another model's are far off. */
const SAME_MODEL_COSINE = 0.95;

/** Whether two vectors of one text came from the same model. */
export function isSameModel(a: Float32Array, b: Float32Array): boolean {
  return a.length === b.length && dot(a, b) >= SAME_MODEL_COSINE;
}
