import type { Embedded, Embedder } from "../model.js";

export interface StaticModel {
  embed(text: string): Float32Array;
  close?(): void;
}

/** Searches embed the same file names repeatedly, so short texts are cached. */
const MAX_CACHED_TEXTS = 3000;
const MAX_CACHED_LENGTH = 100;

export function staticEmbedder(model: StaticModel): Embedder {
  const cache = new Map<string, Float32Array>();
  return {
    kind: "static",
    embedQuery: async (text) => model.embed(text),
    embedNow(text): Float32Array {
      let vector = cache.get(text);
      if (vector) return vector;
      vector = model.embed(text);
      if (cache.size === MAX_CACHED_TEXTS) cache.clear();
      if (text.length <= MAX_CACHED_LENGTH) cache.set(text, vector);
      return vector;
    },
    async embedAll(texts, run, take): Promise<void> {
      const done: Embedded[] = [];
      for (const [index, text] of texts.entries()) {
        await run.pause();
        done.push({ index, vector: model.embed(text) });
      }
      await take(done);
    },
    close: async () => model.close?.(),
  };
}
