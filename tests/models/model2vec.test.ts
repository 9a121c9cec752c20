import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Run } from "../../src/core/run.js";
import { folderFiles } from "../../src/models/files/folder-files.js";
import { ModelError } from "../../src/models/model.js";
import { loadModel2Vec } from "../../src/models/static/model2vec.js";
import { safetensors, type Tensors, writeTinyModel2Vec } from "../support/tiny-models.js";
import { type Files, tempFolder } from "../support/workspace.js";

// Four special tokens, which would show in any vector that took them in, then "east" and "north".
const TABLE = { shape: [6, 2], values: [9, -9, 9, -9, 9, -9, 9, -9, 3, 0, 0, 4] };
const perToken = (east: number, north: number) => ({ shape: [6], values: [0, 0, 0, 0, east, north] });
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 5));

async function load(tensors: Tensors, files: Files = {}) {
  const all = { "model.safetensors": safetensors(tensors), ...files };
  const root = writeTinyModel2Vec(tempFolder(), [["east"], ["north"]], all);
  const embed = await loadModel2Vec(folderFiles(root), new Run());
  return (text: string) => [...embed(text)];
}

test.each(["F64", "F32", "F16", "I8"] as const)(
  "averages the rows of an %s table wherever they start",
  async (type) => {
    for (const length of [0, 1, 2, 3]) {
      const before = { type: "I8" as const, shape: [length], values: Array(length).fill(0) };
      const embed = await load({ before, embeddings: { ...TABLE, type } });
      expect(embed("East north")).toEqual(near(0.6, 0.8));
    }
  },
);

test("reads the layout of Sentence Transformers", async () => {
  expect((await load({ "embedding.weight": TABLE }))("east")).toEqual([1, 0]);
});

test("drops unknown words, and gives zeros when none is left", async () => {
  const embed = await load({ embeddings: TABLE });
  expect(["west north 🎉", "west", ""].map(embed)).toEqual([
    [0, 1],
    [0, 0],
    [0, 0],
  ]);
});

test("weights a token by its own id, not by the row that it maps to", async () => {
  const embed = await load({
    embeddings: { shape: [2, 2], values: [1, 0, 0, 1] },
    mapping: { type: "I64", ...perToken(1, 0) },
    weights: { type: "F64", ...perToken(3, 4) },
  });
  expect(embed("east north")).toEqual(near(0.8, 0.6));
});

test("cuts a text by code points, at the limit times the median length of a token", async () => {
  const embed = await load({ embeddings: TABLE }, { "config.json": '{"max_length": 2}' });
  expect(embed("🎉🎉🎉🎉 north east")).toEqual([0, 1]);
});

test("keeps max_length known tokens", async () => {
  const files = { "config.json": '{"max_length": 2}' };
  const root = writeTinyModel2Vec(tempFolder(), [["a", "b"], ["c"]], files);
  const embed = await loadModel2Vec(folderFiles(root), new Run());
  expect(embed("x a b c")).toEqual(embed("a"));
});

test("reads 512 tokens, unless the limit is lifted", async () => {
  const text = `${"east ".repeat(512)}north`;
  expect((await load({ embeddings: TABLE }))(text)[1]).toBe(0);
  const unlimited = await load({ embeddings: TABLE }, { "config.json": '{"max_length": null}' });
  expect(unlimited(text)[1]).toBeGreaterThan(0);
});

test.each<[string, Tensors, Files?]>([
  ["holds no table", { other: TABLE }],
  ["holds no table", { embeddings: perToken(1, 2) }],
  ["6 tokens but 3 embeddings", { embeddings: { ...TABLE, shape: [3, 4] } }],
  ['6 tokens but 1 values in "weights"', { embeddings: TABLE, weights: { shape: [1], values: [1] } }],
  ["mapping points outside", { embeddings: TABLE, mapping: perToken(0, 6) }],
  ["cut short", {}, { "model.safetensors": safetensors({ embeddings: TABLE }).subarray(0, -1) }],
  ["model.safetensors cannot be read", {}, { "model.safetensors": "<html>Sign in</html>" }],
  ["tokenizer.json cannot be read", { embeddings: TABLE }, { "tokenizer.json": "{}" }],
  ["config.json cannot be read", { embeddings: TABLE }, { "config.json": '{"max_length": -1}' }],
])("refuses a broken model: %s", async (cause, tensors, files) => {
  const loading = load(tensors, files);
  await expect(loading).rejects.toThrow(ModelError);
  await expect(loading).rejects.toThrow(cause);
});

test("names missing weights", async () => {
  const root = writeTinyModel2Vec(tempFolder(), [["east"]]);
  rmSync(join(root, "model.safetensors"));
  await expect(loadModel2Vec(folderFiles(root), new Run())).rejects.toThrow("it has no model.safetensors");
});

test("never hands out a vector that is not numbers", async () => {
  const embed = await load({ embeddings: TABLE, weights: perToken(Number.NaN, 1) });
  expect(() => embed("east")).toThrow("not numbers");
});
