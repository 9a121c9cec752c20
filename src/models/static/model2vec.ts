import * as z from "zod";
import type { Run } from "../../core/run.js";
import { type ModelFiles, readModelFile, readModelJson, unusable } from "../files/model-files.js";
import { readSafetensors } from "../files/safetensors.js";
import { numbersOf, type Tensor, valuesOf } from "../files/tensor.js";
import { readTokenizer } from "../files/tokenizer-file.js";
import { normalise } from "../model.js";

const DEFAULT_MAX_TOKENS = 512;
/** A `max_length` of null means no limit. */
const configSchema = z.object({ max_length: z.int().positive().nullable().default(DEFAULT_MAX_TOKENS) });

type AddRow = (sum: Float32Array, row: number, weight: number) => void;

/** Embeds a text as the weighted mean of its tokens' rows in a Model2Vec table, scaled to length 1. */
export async function loadModel2Vec(files: ModelFiles, run: Run): Promise<(text: string) => Float32Array> {
  const config = (await readModelJson(files, "config.json", run, configSchema)) ?? configSchema.parse({});
  const tokenizer = await readTokenizer(files, run);
  const tensors = await readModelFile(files, "model.safetensors", run, readSafetensors);
  if (!tensors) throw unusable(files, "it has no model.safetensors");
  const table = tensors.get("embeddings") ?? tensors.get("embedding.weight");
  const [rows, width] = table?.shape.length === 2 ? table.shape : [];
  if (!table || !rows || !width) throw unusable(files, "model.safetensors holds no table of embeddings");

  const { vocab, unk_token_id: unknown } = tokenizer.model;
  const perToken = (name: string): Float32Array | undefined => {
    const tensor = tensors.get(name);
    const values = tensor && valuesOf(tensor);
    if (!values || values.length === vocab.length) return values;
    throw unusable(files, `it has ${vocab.length} tokens but ${values.length} values in "${name}"`);
  };
  const [weights, mapping] = [perToken("weights"), perToken("mapping")];
  if (!mapping && rows !== vocab.length)
    throw unusable(files, `it has ${vocab.length} tokens but ${rows} embeddings`);
  if (mapping?.some((row) => !Number.isInteger(row) || row < 0 || row >= rows))
    throw unusable(files, "its mapping points outside its table of embeddings");

  const addRow = rowAdder(table, width);
  const maxTokens = config.max_length ?? Number.POSITIVE_INFINITY;
  const maxCharacters = maxTokens * medianLength(vocab);
  return (text) => {
    const { ids } = tokenizer.encode(firstCharacters(text, maxCharacters), { add_special_tokens: false });
    const sum = new Float32Array(width);
    for (const id of ids.filter((each) => each !== undefined && each !== unknown).slice(0, maxTokens))
      addRow(sum, mapping?.[id] ?? id, weights?.[id] ?? 1);
    if (!sum.every(Number.isFinite)) throw unusable(files, "it holds values that are not numbers");
    // Normalising also does the mean's division, and cancels the single scale of an 8-bit table.
    return normalise(sum);
  };
}

/**
 * Rows are read from the file's own bytes, because converting the table to floats would take up to four times the
 * memory.
 */
function rowAdder(table: Tensor, width: number): AddRow {
  const { type } = table;
  // A typed array must start at a multiple of its element's size, which a file need not respect.
  const { buffer, byteOffset, length } =
    table.bytes.byteOffset % 4 === 0 ? table.bytes : new Uint8Array(table.bytes);
  if (type === "F16" || type === "BF16") {
    const halves = new Uint16Array(buffer, byteOffset, length / 2);
    const everyHalf = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits);
    const floats = valuesOf({ type, shape: [everyHalf.length], bytes: new Uint8Array(everyHalf.buffer) });
    return (sum, row, weight) => {
      for (let i = 0; i < width; i++)
        sum[i] = (sum[i] as number) + weight * (floats[halves[row * width + i] as number] as number);
    };
  }
  const values = numbersOf(type, new Uint8Array(buffer, byteOffset, length));
  return (sum, row, weight) => {
    for (let i = 0; i < width; i++)
      sum[i] = (sum[i] as number) + weight * (values[row * width + i] as number);
  };
}

function medianLength(tokens: readonly string[]): number {
  const lengths = Uint32Array.from(tokens, (token) => [...(token ?? "")].length).sort();
  const [lower = 1, upper = 1] = [lengths[(lengths.length - 1) >> 1], lengths[lengths.length >> 1]];
  return Math.max(1, (lower + upper) >> 1);
}

/** Counts code points, as Python does. */
function firstCharacters(text: string, count: number): string {
  if (text.length <= count) return text;
  let end = 0;
  for (let taken = 0; taken < count && end < text.length; taken++)
    end += (text.codePointAt(end) as number) > 0xffff ? 2 : 1;
  return text.slice(0, end);
}
