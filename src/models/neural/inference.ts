import { readFile } from "node:fs/promises";
import { readSafetensors } from "../files/safetensors.js";
import { bertGraph } from "./bert-graph.js";
import type { ModelConfig } from "./model-config.js";
import { type Output, openSession, type Session } from "./runtime.js";
import type { Sequence } from "./sequences.js";

/** The output to compute: the mean of the tokens' vectors, the first token's vector, or the classifier's score. */
export type Result = "mean" | "first" | "score";

/** Every job names its model, so that a thread that replaces a crashed thread can load the model again. */
export interface InferenceJob {
  path: string;
  /** Set when `path` holds only weights, around which a graph must be built. */
  bert: ModelConfig | undefined;
  result: Result;
  sequence: Sequence;
}

export interface InferenceReply {
  values: Float32Array;
  warning: string | undefined;
}

/** Returns a job handler for one model. The first job loads the model. */
export function inference(): (job: InferenceJob) => Promise<InferenceReply> {
  let session: Session | undefined;
  return async (job) => {
    session ??= await openSession(await graphOf(job));
    const outputs = await session.run(job.sequence);
    const values = job.result === "score" ? scoreIn(outputs) : vectorIn(outputs, job.result);
    if (!values.every(Number.isFinite)) throw new Error("it gives values that are not numbers");
    return { values, warning: session.warning };
  };
}

async function graphOf({ path, bert, result }: InferenceJob): Promise<Uint8Array> {
  const file = await readFile(path);
  if (!bert) return file;
  return bertGraph(readSafetensors(file), bert, result === "score" ? "logits" : "last_hidden_state");
}

function scoreIn({ logits }: Record<string, Output>): Float32Array {
  const values = logits?.data;
  if (!(values instanceof Float32Array) || values.length > 2)
    throw new Error("it gives no score for a pair of texts, so it is not a cross-encoder");
  const [first = Number.NaN, second] = values;
  // If the classifier has two labels, the second means "relevant".
  return Float32Array.of(second === undefined ? first : second - first);
}

function vectorIn(outputs: Record<string, Output>, pooling: "mean" | "first"): Float32Array {
  const output = outputs.last_hidden_state ?? outputs.token_embeddings;
  const [, tokens, width] = output?.dims ?? [];
  const states = output?.data;
  if (!(states instanceof Float32Array) || !tokens || !width)
    throw new Error("it gives no vector for each token, so it is not an embedder");
  if (pooling === "first") return states.slice(0, width);
  const mean = new Float32Array(width);
  for (let i = 0; i < width; i++) {
    let sum = 0;
    for (let token = 0; token < tokens; token++) sum += states[token * width + i] as number;
    mean[i] = sum / tokens;
  }
  return mean;
}
