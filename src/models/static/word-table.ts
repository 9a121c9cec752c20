import type { Run } from "../../core/run.js";
import { growTo, instantiate, type WasmMemory } from "../../core/wasm.js";
import { type ModelFiles, readModelFile, unusable } from "../files/model-files.js";
import { readOnnxTensors } from "../files/onnx-tensors.js";
import { readSafetensors } from "../files/safetensors.js";
import { type Tensor, valuesOf } from "../files/tensor.js";
import { normalise } from "../model.js";

/** The smallest first. */
const WEIGHT_FILES = ["onnx/model_quantized.onnx", "model.safetensors", "onnx/model.onnx", "model.onnx"];
const TABLE_NAME = /word_embeddings\.weight(_quantized)?$/;
const SAMPLED_ROWS = 2000;

interface Kernel {
  memory: WasmMemory;
  add(row: number, weight: number, bytes: number): void;
}

/**
 * The first layer of a transformer: a vector for each token. Rows are centred and scaled to length 1,
 * which also undoes the offset and scale of a quantised table.
 */
export class WordTable {
  readonly dimensions: number;
  readonly #centre: Float32Array;
  /** Its memory has the total, and then the rows that have been used. */
  readonly #kernel = instantiate<Kernel>("models/static/row-sum");
  /** By id, where its row starts in that memory, or 0. */
  readonly #starts: Int32Array;
  readonly #rowBytes: number;
  #end: number;

  private constructor(private readonly tensor: Tensor) {
    const [count = 0, dimensions = 0] = tensor.shape;
    this.dimensions = dimensions;
    this.#starts = new Int32Array(count);
    this.#end = this.#rowBytes = Math.ceil(dimensions / 4) * 16;
    growTo(this.#kernel.memory, this.#end);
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
    const { add, memory } = this.#kernel;
    new Float32Array(memory.buffer, 0, this.dimensions).fill(0);
    for (let at = 0; at < ids.length; at++) {
      const id = ids[at] as number;
      add(this.#starts[id] || this.#place(id), weights[at] as number, this.#rowBytes);
    }
    return new Float32Array(memory.buffer, 0, this.dimensions).slice();
  }

  #place(id: number): number {
    const [{ memory }, start] = [this.#kernel, this.#end];
    this.#end += this.#rowBytes;
    growTo(memory, this.#end);
    new Float32Array(memory.buffer, start).set(normalise(addScaled(this.#raw(id), this.#centre, -1)));
    this.#starts[id] = start;
    return start;
  }

  #raw(id: number): Float32Array {
    return valuesOf(this.tensor, id * this.dimensions, this.dimensions);
  }
}

function addScaled(total: Float32Array, vector: Float32Array, scale: number): Float32Array {
  for (let i = 0; i < total.length; i++) total[i] = (total[i] as number) + (vector[i] as number) * scale;
  return total;
}
