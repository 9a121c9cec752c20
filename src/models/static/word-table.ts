import type { Run } from "../../core/run.js";
import { type ModelFiles, readModelFile, unusable } from "../files/model-files.js";
import { readOnnxTensors } from "../files/onnx-tensors.js";
import { readSafetensors } from "../files/safetensors.js";
import { type Tensor, valuesOf } from "../files/tensor.js";
import { normalise } from "../model.js";

/** The smallest first. */
const WEIGHT_FILES = ["onnx/model_quantized.onnx", "model.safetensors", "onnx/model.onnx", "model.onnx"];
const TABLE_NAME = /word_embeddings\.weight(_quantized)?$/;
const SAMPLED_ROWS = 2000;

/**
 * The first layer of a transformer: a vector for each token. Rows are centred and scaled to length 1,
 * which also undoes the offset and scale of a quantised table.
 */
export class WordTable {
  readonly dimensions: number;
  readonly #centre: Float32Array;
  readonly #rows: (Float32Array | undefined)[];

  private constructor(private readonly tensor: Tensor) {
    const [count = 0, dimensions = 0] = tensor.shape;
    this.dimensions = dimensions;
    this.#rows = new Array(count);
    this.#centre = new Float32Array(dimensions);
    const samples = Math.min(count, SAMPLED_ROWS);
    for (let sample = 0; sample < samples; sample++)
      addScaled(this.#centre, this.#raw(Math.floor((sample * count) / samples)), 1 / samples);
  }

  static async read(files: ModelFiles, run: Run): Promise<WordTable> {
    for (const file of WEIGHT_FILES) {
      const tensors = await readModelFile(
        files,
        file,
        run,
        file.endsWith(".onnx") ? readOnnxTensors : readSafetensors,
      );
      const table = [...(tensors ?? [])].find(([name]) => TABLE_NAME.test(name))?.[1];
      // A copy, so that the rest of the file can be let go.
      if (table?.shape.length === 2) return new WordTable({ ...table, bytes: new Uint8Array(table.bytes) });
    }
    throw unusable(files, "it has no table of word embeddings");
  }

  get size(): number {
    return this.tensor.shape[0] ?? 0;
  }

  /** The sum of these rows, each times its weight. */
  sum(ids: readonly number[], weights: readonly number[]): Float32Array {
    const total = new Float32Array(this.dimensions);
    const row = (at: number): Float32Array => this.#row(ids[at] ?? 0);
    // Four rows at a time: embedding spends its time here, much of it on reading and writing the total.
    for (let at = 0; at < ids.length; at += 4) {
      const [a, b, c, d] = [row(at), row(at + 1), row(at + 2), row(at + 3)];
      const [p, q, r, s] = [
        weights[at] ?? 0,
        weights[at + 1] ?? 0,
        weights[at + 2] ?? 0,
        weights[at + 3] ?? 0,
      ];
      for (let i = 0; i < total.length; i++)
        (total[i] as number) +=
          (a[i] as number) * p + (b[i] as number) * q + ((c[i] as number) * r + (d[i] as number) * s);
    }
    return total;
  }

  #row(id: number): Float32Array {
    this.#rows[id] ??= normalise(addScaled(this.#raw(id), this.#centre, -1));
    return this.#rows[id];
  }

  #raw(id: number): Float32Array {
    return valuesOf(this.tensor, id * this.dimensions, this.dimensions);
  }
}

function addScaled(total: Float32Array, vector: Float32Array, scale: number): Float32Array {
  for (let i = 0; i < total.length; i++) total[i] = (total[i] as number) + (vector[i] as number) * scale;
  return total;
}
