import * as z from "zod";
import type { EmbeddingSettings } from "../config/model-settings.js";
import type { Run } from "../core/run.js";
import { type ModelFiles, readModelJson } from "./files/model-files.js";
import type { Embedder } from "./model.js";
import { loadTransformer } from "./neural/transformer.js";
import { loadModel2Vec } from "./static/model2vec.js";
import { staticEmbedder } from "./static/static-embedder.js";

const layers = z.object({ num_hidden_layers: z.number(), n_layers: z.number() }).partial();

/** Loads a model that has layers as a transformer, and any other model as a Model2Vec table. */
export async function loadLocalEmbedder(
  files: ModelFiles,
  settings: EmbeddingSettings,
  run: Run,
): Promise<Embedder> {
  const config = await readModelJson(files, "config.json", run, layers);
  if (config?.num_hidden_layers ?? config?.n_layers) return loadTransformer(files, settings, run);
  return staticEmbedder({ embed: await loadModel2Vec(files, run) });
}
