import { type Files, workspaceAt } from "./workspace.js";

export interface TinyTensor {
  type?: "F64" | "F32" | "F16" | "I64" | "I8";
  shape: number[];
  values: number[];
}

export type Tensors = Record<string, TinyTensor>;

const SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"];
const CHARACTERS = [..."abcdefghijklmnopqrstuvwxyz0123456789"];

/** Numbers between -1 and 1 that are the same in every run. */
export function seeded(seed: number) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 31 - 1;
  };
}

/** Drops the bits that do not fit, and treats what is too small for a normal half as zero. */
function toHalf(value: number) {
  const bits = new Uint32Array(Float32Array.of(value).buffer)[0];
  const exponent = ((bits >>> 23) & 255) - 112;
  return exponent <= 0 ? 0 : ((bits >>> 31) << 15) | (exponent << 10) | ((bits >>> 13) & 1023);
}

export function safetensors(tensors: Tensors) {
  const encoders = {
    F64: (values: number[]) => Float64Array.from(values),
    F32: (values: number[]) => Float32Array.from(values),
    F16: (values: number[]) => Uint16Array.from(values, toHalf),
    I64: (values: number[]) => BigInt64Array.from(values, BigInt),
    I8: (values: number[]) => Int8Array.from(values),
  };
  const header = {};
  const data: Buffer[] = [];
  let offset = 0;
  for (const [name, { type = "F32", shape, values }] of Object.entries(tensors)) {
    const bytes = Buffer.from(encoders[type](values).buffer);
    header[name] = { dtype: type, shape, data_offsets: [offset, offset + bytes.length] };
    data.push(bytes);
    offset += bytes.length;
  }
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json, ...data]);
}

/** A tokenizer.json like BERT's. Its ids are [PAD], [UNK], [CLS] and [SEP], then `tokens`. */
export function wordPiece(tokens: string[]) {
  const special = (id: string, type_id: number) => ({ SpecialToken: { id, type_id } });
  const single = [special("[CLS]", 0), { Sequence: { id: "A", type_id: 0 } }, special("[SEP]", 0)];
  const pair = [...single, { Sequence: { id: "B", type_id: 1 } }, special("[SEP]", 1)];
  const vocab = Object.fromEntries([...SPECIAL, ...tokens].map((token, id) => [token, id]));
  return JSON.stringify({
    added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true, normalized: false })),
    normalizer: { type: "BertNormalizer", clean_text: true, handle_chinese_chars: true, lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "TemplateProcessing", single, pair },
    decoder: null,
    model: { type: "WordPiece", unk_token: "[UNK]", continuing_subword_prefix: "##", vocab },
  });
}

const BERT_TOKENS = [...CHARACTERS, ...CHARACTERS.map((each) => `##${each}`)];
export const BERT_WIDTH = 16;

/** The random weights of a two-layer BERT that reads a letter or digit at a time. */
export function bertTensors({ classifier = false, labels = 1, seed = 1, positions = 512 } = {}) {
  const random = seeded(seed);
  const tensors: Tensors = {};
  const prefix = classifier ? "bert." : "";
  const add = (name: string, shape: number[], centre = 0, spread = 0.4) => {
    const length = shape.reduce((all, size) => all * size);
    tensors[name] = { shape, values: Array.from({ length }, () => centre + spread * random()) };
  };
  const linear = (name: string, outputs = BERT_WIDTH, inputs = BERT_WIDTH) => {
    add(`${name}.weight`, [outputs, inputs]);
    add(`${name}.bias`, [outputs], 0, 0.05);
  };
  const norm = (name: string) => {
    add(`${name}.LayerNorm.weight`, [BERT_WIDTH], 1, 0.1);
    add(`${name}.LayerNorm.bias`, [BERT_WIDTH], 0, 0.05);
  };
  add(`${prefix}embeddings.word_embeddings.weight`, [SPECIAL.length + BERT_TOKENS.length, BERT_WIDTH], 0, 1);
  add(`${prefix}embeddings.position_embeddings.weight`, [positions, BERT_WIDTH]);
  add(`${prefix}embeddings.token_type_embeddings.weight`, [2, BERT_WIDTH]);
  norm(`${prefix}embeddings`);
  for (const layer of [`${prefix}encoder.layer.0`, `${prefix}encoder.layer.1`]) {
    for (const part of ["self.query", "self.key", "self.value", "output.dense"])
      linear(`${layer}.attention.${part}`);
    norm(`${layer}.attention.output`);
    linear(`${layer}.intermediate.dense`, 2 * BERT_WIDTH);
    linear(`${layer}.output.dense`, BERT_WIDTH, 2 * BERT_WIDTH);
    norm(`${layer}.output`);
  }
  linear(`${prefix}pooler.dense`);
  if (classifier) linear("classifier", labels);
  return tensors;
}

export const BERT_CONFIG = {
  model_type: "bert",
  num_attention_heads: 2,
  num_hidden_layers: 2,
  max_position_embeddings: 512,
};

/** Writes an embedder whose vectors mean nothing but differ by text, and returns `root`. `files` replace its own. */
export function writeTinyBert(root: string, files: Files = {}) {
  return workspaceAt(root).write({
    "config.json": JSON.stringify(BERT_CONFIG),
    "tokenizer.json": wordPiece(BERT_TOKENS),
    "model.safetensors": safetensors(bertTensors()),
    ...files,
  }).root;
}

/** Writes a cross-encoder whose scores mean nothing but differ by pair, and returns `root`. */
export function writeTinyCrossEncoder(root: string, files: Files = {}) {
  return writeTinyBert(root, {
    "model.safetensors": safetensors(bertTensors({ classifier: true })),
    ...files,
  });
}

/**
 * Writes a Model2Vec model that knows only the lower-case words in `synonyms`, and returns `root`.
 * The words of a group share a vector, at right angles to that of every other group.
 */
export function writeTinyModel2Vec(root: string, synonyms: string[][], files: Files = {}) {
  const width = Math.ceil(synonyms.length / 16) * 16;
  const axis = (group: number) => Array.from({ length: width }, (_, i) => Number(i === group));
  const rows = [
    ...SPECIAL.map(() => axis(-1)),
    ...synonyms.flatMap((words, group) => words.map(() => axis(group))),
  ];
  return workspaceAt(root).write({
    "config.json": JSON.stringify({ model_type: "model2vec", normalize: true }),
    "tokenizer.json": wordPiece(synonyms.flat()),
    "model.safetensors": safetensors({ embeddings: { shape: [rows.length, width], values: rows.flat() } }),
    ...files,
  }).root;
}
