import type { CorpusFile } from "../core/files.js";
import type { Chunk } from "../core/outline.js";
import type { Embedder } from "../models/model.js";
import { dot } from "../models/model.js";

export interface MeaningQuery {
  text: string;
  /** Its telling words alone, for a model that cannot tell which those are. */
  gist: string;
  /** The files to choose from, sorted by path. */
  scope: readonly CorpusFile[];
  /** A file is as near as the nearest of its chunks that this accepts. */
  acceptsChunk?(path: string, chunk: Chunk): boolean;
  limit: number;
}

/** Its figures are cosines, which mean something only beside others of the same query. */
export interface NearFile {
  file: CorpusFile;
  /** Of its nearest chunk. */
  best: number;
  /** Of all its chunks together. */
  whole: number;
}

/** How near a corpus lies to one query. */
export interface Nearness {
  /** Nearest first. */
  files: readonly NearFile[];
  /** The share of the scope's chunks that have a vector. */
  coverage: number;
  /** One cosine for each of the outline's chunks, or none if the file has no vectors. */
  chunksOf(file: CorpusFile): ArrayLike<number> | Promise<ArrayLike<number>>;
  /** The cosine of any text, where the model makes that cheap. */
  cosineOf?(text: string): number;
}

/** `cosineOf`, if the model can give one at once. */
export function cosineWith(embedder: Embedder, query: Float32Array): Pick<Nearness, "cosineOf"> {
  const embedNow = embedder.embedNow?.bind(embedder);
  return embedNow ? { cosineOf: (text): number => dot(embedNow(text), query) } : {};
}
