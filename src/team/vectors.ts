import { required } from "../core/collections.js";
import type { Chunk } from "../core/outline.js";
import type { Run } from "../core/run.js";
import { textsOfChunks } from "../indexer/vectors/chunk-texts.js";
import type { Embedder } from "../models/model.js";
import type { EmbedderChoice } from "../models/models.js";
import { encodeVector, widthOf } from "../snapshot/vectors/codec.js";
import type { VectorsByText } from "./stored-vectors.js";

/** A loaded embedder. Only vectors with the same `id` compare. */
export interface Model {
  id: string;
  name: string;
  embedder: Embedder;
  /** A remote model's vector of a fixed text. */
  probe?: Float32Array;
}

export async function loadModel(choice: EmbedderChoice, run: Run): Promise<Model> {
  const embedder = await choice.load(run);
  return { id: required(choice.id(), "the model's id"), name: choice.name, embedder };
}

export interface Embeddings {
  /** For each file, a stored vector for each chunk, end to end. A blank chunk's vector is zeros. */
  rows: Uint8Array[];
  /** 0 if the model gave no vector. */
  dimensions: number;
  /** By the index of a file, why the model would not take part of it. */
  refusals: Map<number, string>;
}

interface ChunkedText {
  text: string;
  chunks: readonly Chunk[];
}

/** The distinct texts of these files' chunks that have no vector yet. */
export function textsToEmbed(files: readonly ChunkedText[], known: VectorsByText): string[] {
  const texts = new Set(files.flatMap(({ text, chunks }) => textsOfChunks(text, chunks)));
  return [...texts].filter((text) => text !== "" && !known.has(text));
}

export async function embedFiles(
  { embedder }: Model,
  files: readonly ChunkedText[],
  run: Run,
  known: VectorsByText = new Map(),
): Promise<Embeddings> {
  const texts = files.map(({ text, chunks }) => textsOfChunks(text, chunks));
  const wanted = textsToEmbed(files, known);
  const [made, refusals] = [new Map(known), new Map<number, string>()];
  await embedder.embedAll(wanted, run, async (results) => {
    for (const result of results) {
      const text = required(wanted[result.index], "a text");
      if ("refusal" in result)
        refusals.set(
          texts.findIndex((each) => each.includes(text)),
          result.refusal,
        );
      else made.set(text, encodeVector(result.vector));
    }
  });
  const [sample] = made.values();
  const width = sample?.length ?? 0;
  const rows = texts.map((chunks) => {
    const row = new Uint8Array(chunks.length * width);
    for (const [at, text] of chunks.entries()) row.set(made.get(text) ?? [], at * width);
    return row;
  });
  return { rows, dimensions: width && width - widthOf(0), refusals };
}

/** Stored vectors as the k-NN plugin takes them. The plugin refuses a vector of zeros. */
export function knnVectors(row: Uint8Array, dimensions: number, most: number): number[][] {
  const [vectors, width]: [number[][], number] = [[], widthOf(dimensions)];
  for (let end = width; end <= row.length && vectors.length < most; end += width) {
    const values = new Int8Array(row.buffer, row.byteOffset + end - dimensions, dimensions);
    if (values.some(Boolean)) vectors.push(Array.from(values));
  }
  return vectors;
}
