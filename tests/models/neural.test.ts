import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Run } from "../../src/core/run.js";
import { folderFiles } from "../../src/models/files/folder-files.js";
import { type Embedded, ModelError } from "../../src/models/model.js";
import { OnnxGraph } from "../../src/models/neural/onnx-graph.js";
import { loadCrossEncoder, loadTransformer } from "../../src/models/neural/transformer.js";
import {
  BERT_CONFIG,
  BERT_WIDTH,
  bertTensors,
  safetensors,
  writeTinyBert,
  writeTinyCrossEncoder,
} from "../support/tiny-models.js";
import { type Files, tempFolder } from "../support/workspace.js";

const run = new Run();
const NO_PREFIXES = { queryPrefix: "", documentPrefix: "" };
const letters = (count: number) => "a ".repeat(count);
const config = (changes: object) => ({ "config.json": JSON.stringify({ ...BERT_CONFIG, ...changes }) });

async function embedderOf(files: Files = {}, prefixes = NO_PREFIXES) {
  const embedder = await loadTransformer(folderFiles(writeTinyBert(tempFolder(), files)), prefixes, run);
  onTestFinished(() => embedder.close?.());
  return embedder;
}

async function rerankerOf(files: Files = {}) {
  const reranker = await loadCrossEncoder(folderFiles(writeTinyCrossEncoder(tempFolder(), files)), run);
  onTestFinished(() => reranker.close?.());
  return reranker;
}

async function vectorsOf(embedder, texts: string[]) {
  const vectors: Float32Array[] = [];
  await embedder.embedAll(texts, run, async (done) => {
    for (const { index, vector } of done) vectors[index] = vector;
  });
  return vectors;
}

/** An ONNX model that gives [1, 0] for [CLS], and [0, 1] for any other token. */
function onnxModel() {
  const graph = new OnnxGraph();
  const rows = Array.from({ length: 100 }, (_, id) => (id === 2 ? [1, 0] : [0, 1]));
  const table = graph.floats([100, 2], Float32Array.from(rows.flat()));
  return graph.finish(graph.node("Gather", [table, graph.input("input_ids")]), "last_hidden_state");
}

describe("an embedder", () => {
  test("gives each text a vector of length 1, whatever is embedded with it", async () => {
    const embedder = await embedderOf();
    const texts = ["", "🎉 登录", letters(900), ...Array.from({ length: 16 }, (_, n) => `text ${n}`)];
    const [vectors, alone] = await Promise.all([
      vectorsOf(embedder, texts),
      embedder.embedQuery("text 0", run),
    ]);
    expect(vectors.map((vector) => Math.hypot(...vector))).toEqual(texts.map(() => expect.closeTo(1, 5)));
    expect(new Set(vectors.map(String)).size).toBe(texts.length);
    expect(alone).toHaveLength(BERT_WIDTH);
    expect(vectors[3]).toEqual(alone);
  });

  test("puts each prefix before its kind of text", async () => {
    const embedder = await embedderOf({}, { queryPrefix: "q ", documentPrefix: "q d " });
    expect(await vectorsOf(embedder, ["x"])).toEqual([await embedder.embedQuery("d x", run)]);
  });

  test.each<[number, Files]>([
    [256, {}],
    [10, { "sentence_bert_config.json": '{"max_seq_length": 10}' }],
    [
      20,
      {
        ...config({ max_position_embeddings: 20 }),
        "model.safetensors": safetensors(bertTensors({ positions: 20 })),
      },
    ],
  ])("reads %i tokens, two of them special", async (limit, files) => {
    const texts = [letters(limit - 3), letters(limit - 2), letters(9000), " ".repeat(9000) + letters(9000)];
    const [shorter, full, ...longer] = await vectorsOf(await embedderOf(files), texts);
    expect(longer).toEqual([full, full]);
    expect(shorter).not.toEqual(full);
  });

  test.each([
    ["{}", [1, 3]],
    ['{"pooling_mode_cls_token": true}', [1, 0]],
    ['{"pooling_mode": "cls"}', [1, 0]],
  ])("prefers ONNX weights, and pools them as %s says", async (pooling, sum) => {
    const files = {
      "onnx/model_quantized.onnx": onnxModel(),
      "onnx/model.onnx": "",
      "1_Pooling/config.json": pooling,
    };
    const vector = await (await embedderOf(files)).embedQuery("a b", run);
    expect([...vector]).toEqual(sum.map((value) => expect.closeTo(value / Math.hypot(...sum), 5)));
  });

  test("reads half-precision weights under their older names", async () => {
    const older = Object.entries(bertTensors()).map(([name, tensor]) => [
      name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"),
      { ...tensor, type: "F16" },
    ]);
    const embedder = await embedderOf({ "model.safetensors": safetensors(Object.fromEntries(older)) });
    const expected = await (await embedderOf()).embedQuery("header", run);
    expect([...(await embedder.embedQuery("header", run))]).toEqual(
      [...expected].map((each) => expect.closeTo(each, 1)),
    );
  });

  test("stops between texts when cancelled, and serves the next request", async () => {
    const embedder = await embedderOf();
    const controller = new AbortController();
    const taken: Embedded[] = [];
    const embedding = embedder.embedAll(
      Array(50).fill("a"),
      new Run({ signal: controller.signal }),
      async (done) => {
        taken.push(...done);
        controller.abort();
      },
    );
    await expect(embedding).rejects.toMatchObject({ name: "AbortError" });
    expect(taken).toHaveLength(8);
    expect(await embedder.embedQuery("a", run)).toHaveLength(BERT_WIDTH);
  });

  test("starts no new thread for work that outlives its closing", async () => {
    const embedder = await embedderOf();
    const failure = expect(vectorsOf(embedder, ["a", "b"])).rejects.toThrow("was closed");
    await embedder.close?.();
    await failure;
  });
});

describe("a cross-encoder", () => {
  test("scores each pair by itself", async () => {
    const reranker = await rerankerOf();
    const scores = await reranker.score("query", ["one", "", "two words"], run);
    expect(new Set(scores).size).toBe(3);
    expect(await reranker.score("query", ["two words"], run)).toEqual([scores[2]]);
    expect(await reranker.score("other", ["two words"], run)).not.toEqual([scores[2]]);
    expect(await reranker.score("query", [], run)).toEqual([]);
  });

  test("cuts the query to 64 tokens, and the text to the rest of 256", async () => {
    const reranker = await rerankerOf();
    const [shorter, full] = await reranker.score(letters(64), [letters(188), letters(189)], run);
    expect(await reranker.score(letters(500), [letters(500)], run)).toEqual([full]);
    expect(shorter).not.toBe(full);
  });

  test("turns two labels into the log-odds of the second", async () => {
    const tensors = bertTensors({ classifier: true, labels: 2 });
    tensors["classifier.weight"].values.fill(0);
    tensors["classifier.bias"].values = [1, 4];
    const reranker = await rerankerOf({ "model.safetensors": safetensors(tensors) });
    expect(await reranker.score("a", ["b"], run)).toEqual([3]);
  });

  test.each<[string, Files]>([
    ["no tensor classifier.weight", { "model.safetensors": safetensors(bertTensors()) }],
    ["not a cross-encoder", { "model.onnx": onnxModel() }],
    [
      "not a cross-encoder",
      { "model.safetensors": safetensors(bertTensors({ classifier: true, labels: 3 })) },
    ],
  ])("refuses another kind of model: %s", (cause, files) => expect(rerankerOf(files)).rejects.toThrow(cause));
});

describe("a broken model", () => {
  const spoilt = bertTensors();
  spoilt["encoder.layer.1.output.LayerNorm.bias"].values[0] = Number.NaN;

  test.each<[string, Files]>([
    ["model.onnx cannot be run", { "model.onnx": onnxModel().subarray(0, 300) }],
    ["cut short", { "model.safetensors": safetensors(bertTensors()).subarray(0, -1) }],
    ["not a safetensors file", { "model.safetensors": "<html>Sign in</html>" }],
    ["not numbers", { "model.safetensors": safetensors(spoilt) }],
    ["no tensor encoder.layer.2", config({ num_hidden_layers: 3 })],
    ["model.safetensors cannot be run", config({ num_attention_heads: 5 })],
    ["model_type is mpnet", config({ model_type: "mpnet" })],
    ["hidden_act is relu", config({ hidden_act: "relu" })],
    ["config.json cannot be read", { "config.json": "{" }],
    ["tokenizer.json cannot be read", { "tokenizer.json": "{}" }],
  ])("fails on loading, with a next step: %s", async (cause, files) => {
    const error = await embedderOf(files).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ModelError);
    expect(error.message).toContain(cause);
    expect(error.hint).toContain("Choose");
  });

  test("names missing weights", async () => {
    const root = writeTinyBert(tempFolder());
    rmSync(join(root, "model.safetensors"));
    await expect(loadTransformer(folderFiles(root), NO_PREFIXES, run)).rejects.toThrow(
      "neither ONNX weights nor",
    );
  });
});
