import * as z from "zod";
import type { Run } from "../../core/run.js";
import { type ModelFiles, readModelJson } from "../files/model-files.js";

const size = z.int().positive();

/** The defaults are those of the Transformers library. */
const modelConfig = z.object({
  model_type: z.string().optional(),
  hidden_act: z.string().default("gelu"),
  position_embedding_type: z.string().default("absolute"),
  layer_norm_eps: z.number().positive().default(1e-12),
  num_attention_heads: size.default(12),
  num_hidden_layers: size.default(12),
  max_position_embeddings: size.optional(),
});

const sentenceConfig = z.object({ max_seq_length: size.nullish(), do_lower_case: z.boolean().optional() });

/** Sentence Transformers has written the choice in both of these ways. */
const poolingConfig = z.object({
  pooling_mode_cls_token: z.boolean().optional(),
  pooling_mode: z.union([z.string(), z.array(z.string())]).optional(),
});

export type ModelConfig = z.infer<typeof modelConfig>;

export async function readModelConfig(files: ModelFiles, run: Run): Promise<ModelConfig> {
  return (await readModelJson(files, "config.json", run, modelConfig)) ?? modelConfig.parse({});
}

export async function readSentenceConfig(
  files: ModelFiles,
  run: Run,
): Promise<z.infer<typeof sentenceConfig>> {
  return (await readModelJson(files, "sentence_bert_config.json", run, sentenceConfig)) ?? {};
}

export async function readPooling(files: ModelFiles, run: Run): Promise<"mean" | "first"> {
  const config = await readModelJson(files, "1_Pooling/config.json", run, poolingConfig);
  return config?.pooling_mode_cls_token || String(config?.pooling_mode) === "cls" ? "first" : "mean";
}
