import type { CorpusFile } from "../core/files.js";
import type { Chunk } from "../core/outline.js";
import type { Embedder } from "../models/model.js";
import { dot } from "../models/model.js";

export interface MeaningQuery {
  text: string;
  /** Only the distinctive words, for a model that cannot weigh words itself. */
  gist: string;
  /** The files to choose from, sorted by path. */
  scope: readonly CorpusFile[];
  /** A file's similarity is that of its nearest chunk among those that this accepts. */
  acceptsChunk?(path: string, chunk: Chunk): boolean;
  limit: number;
}

/** A file's cosines with the query. They are comparable only with others for the same query. */
export interface NearFile {
  file: CorpusFile;
  /** The cosine of the file's nearest chunk. */
  best: number;
  /** The cosine of the mean of the file's chunks. */
  whole: number;
}

/** The result of a vector search for one query. */
export interface Nearness {
  /** Nearest first. */
  files: readonly NearFile[];
  /** The share of the scope's chunks that have a vector. */
  coverage: number;
  /** One cosine for each of the outline's chunks, or none if the file has no vectors. */
  chunksOf(file: CorpusFile): ArrayLike<number> | Promise<ArrayLike<number>>;
  /** The cosine of any text, where the model makes that cheap. */
  cosineOf?(text: string): number;
  /** The embedder's `usualCosine`. */
  usualCosine?: number;
}

/** Provides `cosineOf` and `usualCosine` if the model can embed a text synchronously. */
export function cosineWith(
  embedder: Embedder,
  query: Float32Array,
): Pick<Nearness, "cosineOf" | "usualCosine"> {
  const embedNow = embedder.embedNow?.bind(embedder);
  return embedNow
    ? { cosineOf: (text): number => dot(embedNow(text), query), usualCosine: embedder.usualCosine }
    : {};
}
