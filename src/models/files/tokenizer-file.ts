import type { Run } from "../../core/run.js";
import { causeOf, type ModelFiles, readModelFile, unusable } from "./model-files.js";

/** The part of the library's tokenizer that we use. Its own types do not resolve under Node's module rules. */
export interface ModelTokenizer {
  encode(
    text: string,
    options?: { text_pair?: string; add_special_tokens?: boolean; return_token_type_ids?: boolean },
  ): { ids: number[]; token_type_ids?: number[] };
  model: { unk_token_id?: number; vocab: string[]; tokens_to_ids: ReadonlyMap<string, number> };
}

/** Loads a model's tokenizer. `definition` is the parsed tokenizer.json. */
export async function readTokenizer(
  files: ModelFiles,
  run: Run,
): Promise<ModelTokenizer & { definition: unknown }> {
  const { Tokenizer } = await import("@huggingface/tokenizers");
  const read = await readModelFile(files, "tokenizer.json", run, (bytes) => {
    const definition: object = JSON.parse(new TextDecoder().decode(bytes));
    const tokenizer: ModelTokenizer = new Tokenizer(definition, {});
    return { definition, tokenizer };
  });
  if (!read) throw unusable(files, "it has no tokenizer.json");
  const { definition, tokenizer } = read;
  const { model } = tokenizer;
  // The array is sparse, and one huge id would make a loop by index take very long.
  if (Object.values(model.vocab).some((token) => typeof token !== "string"))
    throw unusable(files, "a token in tokenizer.json is not text");
  // A tokenizer without an unknown token gives undefined for text outside its vocabulary.
  const isId = (id: number | undefined): boolean =>
    id === undefined || (Number.isInteger(id) && id >= 0 && id < model.vocab.length);
  return {
    model,
    definition,
    // The library validates little of the file, so a fault may show only when some text is encoded.
    encode(text, options): ReturnType<ModelTokenizer["encode"]> {
      try {
        const encoded = tokenizer.encode(text, options);
        if (!encoded.ids.every(isId)) throw new Error("a token's id is outside the vocabulary");
        return encoded;
      } catch (error) {
        throw unusable(files, `tokenizer.json fails on a text (${causeOf(error)})`);
      }
    },
  };
}
