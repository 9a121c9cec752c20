import { required } from "../core/collections.js";
import type { Chunk } from "../core/outline.js";
import type { Run } from "../core/run.js";
import { textsOfChunks } from "../indexer/vectors/chunk-texts.js";
import type { Embedder } from "../models/model.js";
import type { EmbedderChoice } from "../models/models.js";
import { encodeVector, widthOf } from "../snapshot/vectors/codec.js";
import type { VectorsByText } from "./stored-vectors.js";

/** A loaded embedder. Only vectors made under the same `id` are comparable. */
export interface Model {
  id: string;
  name: string;
  embedder: Embedder;
  /** A remote model's vector for a fixed text, which identifies the model behind the name. */
  probe?: Float32Array;
}

export async function loadModel(choice: EmbedderChoice, run: Run): Promise<Model> {
  const embedder = await choice.load(run);
  return { id: required(choice.id(), "the model's id"), name: choice.name, embedder };
}

export interface Embeddings {
  /** For each file, its chunks' encoded vectors, concatenated. A blank chunk's vector is zeros. */
  rows: Uint8Array[];
  /** This is 0 if the model gave no vector. */
  dimensions: number;
  /** Why the model refused part of a file, by the file's index. */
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

/** Converts stored vectors for the k-NN plugin. Vectors of zeros are left out, because the plugin refuses them. */
export function knnVectors(row: Uint8Array, dimensions: number, limit: number): number[][] {
  const [vectors, width]: [number[][], number] = [[], widthOf(dimensions)];
  for (let end = width; end <= row.length && vectors.length < limit; end += width) {
    const values = new Int8Array(row.buffer, row.byteOffset + end - dimensions, dimensions);
    if (values.some(Boolean)) vectors.push(Array.from(values));
  }
  return vectors;
}
