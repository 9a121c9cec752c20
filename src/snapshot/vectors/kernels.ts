import type { WasmMemory } from "../../core/wasm.js";
import { growTo, instantiate } from "../../core/wasm.js";

/** The WebAssembly exports, which `kernels.wat` documents. */
interface Exports {
  memory: WasmMemory;
  best(at: number, end: number, total: number): number;
  roughBests(sketches: number, starts: number, last: number, total: number, out: number): void;
  cosines(at: number, end: number, dimensions: number, scale: number, out: number): void;
}

/** The kernels read 16 bytes at a time, and so may read a little past the end of the data. */
const SLACK = 16;

/** An instance of the kernels. Its memory starts with a query, and the data to compare comes after that. */
export class Kernels {
  readonly best: Exports["best"];
  readonly roughBests: Exports["roughBests"];
  readonly cosines: Exports["cosines"];
  readonly #memory: WasmMemory;
  #bytes = new Uint8Array(0);

  constructor() {
    ({
      best: this.best,
      roughBests: this.roughBests,
      cosines: this.cosines,
      memory: this.#memory,
    } = instantiate<Exports>("snapshot/vectors/kernels"));
  }

  /** Grows the memory to at least this many bytes, and returns it. */
  reserve(size: number): Uint8Array {
    if (size + SLACK > this.#bytes.length) {
      growTo(this.#memory, size + SLACK);
      this.#bytes = new Uint8Array(this.#memory.buffer);
    }
    return this.#bytes;
  }

  /** A view of what a kernel wrote at `out`. The next call overwrites it. */
  results(out: number, count: number): Float32Array {
    return new Float32Array(this.#bytes.buffer, out, count);
  }
}

/** Rounds an offset up to the kernels' alignment. */
export function aligned(place: number): number {
  return Math.ceil(place / 16) * 16;
}
