import { RepobriefError } from "../core/errors.js";
import type { Run } from "../core/run.js";
import { RemoteError } from "../remote/remote-error.js";

/** The result for the text at `index`: its vector, or the provider's reason for refusing it. */
export type Embedded = { index: number; vector: Float32Array } | { index: number; refusal: string };

/** Turns text into unit vectors. A text in which the model knows nothing gets a vector of zeros. */
export interface Embedder {
  /** The kinds differ in the cost of one text: microseconds, tens of milliseconds, or money. */
  readonly kind: "static" | "neural" | "remote";
  /** The mean cosine of a task with the nearest code, for a model on which that has been measured. */
  readonly usualCosine?: number;
  /** A search is waiting for this vector, so a failing provider gets few retries. */
  embedQuery(text: string, run: Run): Promise<Float32Array>;
  /**
   * Embeds a fixed text, whose vector identifies the model behind a name. Only remote embedders have this method. With
   * `isUrgent`, a failing provider gets as few retries as for a query.
   */
  probe?(run: Run, isUrgent: boolean): Promise<Float32Array>;
  /** Embeds synchronously. Only static embedders have this method. The vector may be cached, so do not change it. */
  embedNow?(text: string): Float32Array;
  /**
   * Passes results to `take` as they are ready, in any order, and never calls it twice at once. A failure throws a
   * `ModelError`, and the results that were delivered before it stay valid.
   */
  embedAll(texts: readonly string[], run: Run, take: (done: Embedded[]) => Promise<void>): Promise<void>;
  close?(): Promise<void>;
}

export interface Reranker {
  /** Scores how well each text answers the query, as log-odds. */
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

/** One model's vectors for a text vary a little with hardware and number format. Another model's differ far more. */
const SAME_MODEL_COSINE = 0.95;

/** Whether two vectors of one text came from the same model. */
export function isSameModel(a: Float32Array, b: Float32Array): boolean {
  return a.length === b.length && dot(a, b) >= SAME_MODEL_COSINE;
}

/** Runs `action`, and turns a failed request into a `ModelError`. Other errors pass through unchanged. */
export async function withModelErrors<T>(action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof RemoteError ? new ModelError(error.message, error.hint, { cause: error }) : error;
  }
}
