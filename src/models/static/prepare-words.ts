import { crc32 } from "node:zlib";
import * as z from "zod";
import type { BlockWriter } from "../../core/blocks.js";
import type { Run } from "../../core/run.js";
import { StringTable } from "../../core/string-table.js";
import { type ModelFiles, readModelFile, unusable } from "../files/model-files.js";
import { readOnnxTensors } from "../files/onnx-tensors.js";
import { readSafetensors } from "../files/safetensors.js";
import { type Tensor, type TensorType, valuesOf } from "../files/tensor.js";
import { readTokenizer } from "../files/tokenizer-file.js";
import { CONTINUATION, MAX_SPLIT_LENGTH } from "./word-pieces.js";

/** Where a model's file has its table of word embeddings. */
export interface TableLayout {
  file: string;
  offset: number;
  type: TensorType;
  rows: number;
  dimensions: number;
}

/** What a process needs to use a table without reading all of it. */
export interface PreparedTable {
  layout: TableLayout;
  centre: Float32Array;
  /** A checksum for each row, so that a process checks only the rows that it reads. */
  checksums: Uint32Array;
}

/** The smallest file comes first. */
const WEIGHT_FILES = ["onnx/model_quantized.onnx", "model.safetensors", "onnx/model.onnx", "model.onnx"];
const TABLE_NAME = /word_embeddings\.weight(_quantized)?$/;
const SAMPLED_ROWS = 2000;

/** An identifier's words have no brackets, so they never contain a token such as `[UNK]`. */
const bracketed = z.string().startsWith("[");
/** Matches the tokenizers for which `wordPieces` gives exactly the library's ids. */
const uncasedBert = z.object({
  added_tokens: z.array(z.object({ content: bracketed })),
  normalizer: z.object({
    type: z.literal("BertNormalizer"),
    handle_chinese_chars: z.literal(true),
    lowercase: z.literal(true),
    strip_accents: z.literal(true).nullish(),
  }),
  pre_tokenizer: z.object({ type: z.literal("BertPreTokenizer") }),
  model: z.object({
    type: z.literal("WordPiece"),
    unk_token: bracketed,
    continuing_subword_prefix: z.literal(CONTINUATION),
    max_input_chars_per_word: z.literal(MAX_SPLIT_LENGTH).nullish(),
  }),
});

/** Reads a model's files in full. Returns a function that writes everything that later processes need from them. */
export async function prepareWords(files: ModelFiles, run: Run): Promise<(writer: BlockWriter) => void> {
  const { model, definition } = await readTokenizer(files, run);
  const { layout, centre, checksums } = await findTable(files, run);
  if (model.vocab.length > layout.rows) throw unusable(files, "its tokenizer is another model's");
  const tokens = Array.from(model.vocab, (token) => token ?? "");
  const isUncasedBert =
    uncasedBert.safeParse(definition).success &&
    [...model.tokens_to_ids].every(([token, id]) => tokens[id] === token);
  return (writer) => {
    writer.addJson("layout", layout);
    writer.add("centre", centre);
    writer.add("checksums", checksums);
    if (isUncasedBert) StringTable.write(writer, "vocabulary", tokens);
    writer.addJson("is uncased bert", isUncasedBert);
  };
}

async function findTable(files: ModelFiles, run: Run): Promise<PreparedTable> {
  for (const file of WEIGHT_FILES) {
    const found = await readModelFile(files, file, run, (bytes) => {
      const tensors = file.endsWith(".onnx") ? readOnnxTensors(bytes) : readSafetensors(bytes);
      const table = [...tensors].find(([name]) => TABLE_NAME.test(name))?.[1];
      if (table?.shape.length !== 2) return undefined;
      const [rows = 0, dimensions = 0] = table.shape;
      const offset = table.bytes.byteOffset - bytes.byteOffset;
      const layout = { file, offset, type: table.type, rows, dimensions };
      return { layout, centre: centreOf(table, layout), checksums: checksumsOf(table, rows) };
    });
    if (found) return found;
  }
  throw unusable(files, "it has no table of word embeddings");
}

function checksumsOf({ bytes }: Tensor, rows: number): Uint32Array {
  const width = bytes.length / rows;
  return Uint32Array.from({ length: rows }, (_, row) =>
    crc32(bytes.subarray(row * width, (row + 1) * width)),
  );
}

/** The mean of an even sample of the rows. */
function centreOf(table: Tensor, { rows, dimensions }: TableLayout): Float32Array {
  const centre = new Float32Array(dimensions);
  const samples = Math.min(rows, SAMPLED_ROWS);
  for (let sample = 0; sample < samples; sample++) {
    const row = valuesOf(table, Math.floor((sample * rows) / samples) * dimensions, dimensions);
    for (let i = 0; i < dimensions; i++)
      centre[i] = (centre[i] as number) + (row[i] as number) * (1 / samples);
  }
  return centre;
}
