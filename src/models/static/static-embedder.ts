import type { Embedded, Embedder } from "../model.js";

export function staticEmbedder(embed: (text: string) => Float32Array): Embedder {
  return {
    kind: "static",
    embedQuery: async (text) => embed(text),
    async embedAll(texts, run, take): Promise<void> {
      const done: Embedded[] = [];
      for (const [index, text] of texts.entries()) {
        await run.pause();
        done.push({ index, vector: embed(text) });
      }
      await take(done);
    },
  };
}
