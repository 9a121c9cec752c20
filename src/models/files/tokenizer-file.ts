import type { Run } from "../../core/run.js";
import { type ModelFiles, readModelFile, unusable } from "./model-files.js";

/** What we use of the library's tokenizer, whose own types do not resolve under Node's rules. */
export interface ModelTokenizer {
  encode(
    text: string,
    options?: { text_pair?: string; add_special_tokens?: boolean; return_token_type_ids?: boolean },
  ): { ids: number[]; token_type_ids?: number[] };
  model: { unk_token_id?: number; vocab: string[] };
}

export async function readTokenizer(files: ModelFiles, run: Run): Promise<ModelTokenizer> {
  const { Tokenizer } = await import("@huggingface/tokenizers");
  const parse = (bytes: Buffer): ModelTokenizer =>
    new Tokenizer(JSON.parse(new TextDecoder().decode(bytes)), {});
  const tokenizer = await readModelFile(files, "tokenizer.json", run, parse);
  if (!tokenizer) throw unusable(files, "it has no tokenizer.json");
  return tokenizer;
}
