import type { WasmMemory } from "../../core/wasm.js";
import { growTo, instantiate } from "../../core/wasm.js";

/** `kernels.wat` says what each does. */
interface Exports {
  memory: WasmMemory;
  best(at: number, end: number, total: number): number;
  dot(at: number, dimensions: number): number;
}

/** The kernels work 16 bytes at a time, and so a little past the end. */
const SLACK = 16;

/** An instance of the kernels. Its memory starts with a query, and the data to compare comes after that. */
export class Kernels {
  readonly best: Exports["best"];
  readonly dot: Exports["dot"];
  readonly #memory: WasmMemory;
  #bytes = new Uint8Array(0);

  constructor() {
    ({
      best: this.best,
      dot: this.dot,
      memory: this.#memory,
    } = instantiate<Exports>("snapshot/vectors/kernels"));
  }

  /** The memory, with at least this many bytes. */
  reserve(size: number): Uint8Array {
    if (size + SLACK > this.#bytes.length) {
      growTo(this.#memory, size + SLACK);
      this.#bytes = new Uint8Array(this.#memory.buffer);
    }
    return this.#bytes;
  }

  /** Copies in a query and some data, and gives the place of the data. */
  load(query: Uint8Array, data: Uint8Array): number {
    const bytes = this.reserve(query.length + data.length);
    bytes.set(query);
    bytes.set(data, query.length);
    return query.length;
  }
}
