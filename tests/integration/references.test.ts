import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/core/package-files.js";
import { Run } from "../../src/core/run.js";
import { folderFiles } from "../../src/models/files/folder-files.js";
import { hubFiles } from "../../src/models/files/hub-files.js";
import { loadCrossEncoder, loadTransformer } from "../../src/models/neural/transformer.js";
import { loadModel2Vec } from "../../src/models/static/model2vec.js";

// bench/references/write_fixtures.py writes these from the Python implementations.
const fixture = (name: string) => packageFile(`tests/integration/references/${name}`);
const expected = JSON.parse(readFileSync(fixture("expected.json"), "utf8"));
const texts: string[] = expected.texts;

const DOWNLOAD_MS = 600_000;
const run = new Run();
const downloads = mkdtempSync(join(tmpdir(), "repobrief-models-"));
afterAll(() => rmSync(downloads, { recursive: true, force: true }));

/** The real model. A graph is built only where ONNX weights are lacking, so they can be hidden. */
function download(name: string, weights: "onnx" | "safetensors") {
  const files = hubFiles(name, join(downloads, weights));
  const isHidden = (file: string) => weights === "safetensors" && file.endsWith(".onnx");
  return {
    name,
    revision: () => files.revision(),
    find: async (file: string) => (isHidden(file) ? undefined : files.find(file, run)),
  };
}

test.each([
  // Both sides run the same 8-bit file, but round differently.
  { name: "Xenova/all-MiniLM-L6-v2", weights: "onnx", reference: "onnxRuntime", worst: 0.99, mean: 0.997 },
  // We run in 8 bits what the reference runs in 32.
  {
    name: "sentence-transformers/all-MiniLM-L6-v2",
    weights: "safetensors",
    reference: "sentenceTransformers",
    worst: 0.975,
    mean: 0.988,
  },
] as const)(
  "$name gives the vectors of $reference",
  { timeout: DOWNLOAD_MS },
  async ({ name, weights, reference, worst, mean }) => {
    const embedder = await loadTransformer(
      download(name, weights),
      { queryPrefix: "", documentPrefix: "" },
      run,
    );
    onTestFinished(() => embedder.close?.());
    const cosines: number[] = [];
    await embedder.embedAll(texts, run, async (done) => {
      for (const each of done)
        if ("vector" in each)
          cosines.push(
            each.vector.reduce((sum, value, i) => sum + value * expected[reference][each.index][i], 0),
          );
    });
    expect(cosines).toHaveLength(texts.length);
    expect(Math.min(...cosines)).toBeGreaterThan(worst);
    expect(cosines.reduce((sum, cosine) => sum + cosine) / texts.length).toBeGreaterThan(mean);
  },
);

test("the cross-encoder gives the scores of Sentence Transformers", { timeout: DOWNLOAD_MS }, async () => {
  const reranker = await loadCrossEncoder(
    download("cross-encoder/ms-marco-MiniLM-L6-v2", "safetensors"),
    run,
  );
  onTestFinished(() => reranker.close?.());
  for (const [query, scores] of Object.entries<number[]>(expected.crossEncoder)) {
    // Within half a unit of log-odds, on scores that span fourteen.
    expect(await reranker.score(query, texts, run)).toEqual(scores.map((score) => expect.closeTo(score, 0)));
  }
});

test.each(Object.entries<number[][]>(expected.model2vec))(
  "%s gives the vectors of model2vec",
  async (name, vectors) => {
    const embed = await loadModel2Vec(folderFiles(fixture(name)), run);
    const near = vectors.map((vector) => vector.map((value) => expect.closeTo(value, 3)));
    expect(texts.map((text) => [...embed(text)])).toEqual(near);
  },
);
