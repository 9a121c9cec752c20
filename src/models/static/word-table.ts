import { growTo, instantiate, type WasmMemory } from "../../core/wasm.js";

/** A stored vector for each token. */
export interface Rows {
  count: number;
  dimensions: number;
  /** The vector to subtract from each row. It is absent if the rows are already centred. */
  centre?: Float32Array;
  /** The result is valid until the next call. */
  read(id: number): ArrayLike<number>;
  /** Creates the error to throw if the table cannot be used. */
  unusable(cause: string): Error;
  close(): void;
}

interface Kernel {
  memory: WasmMemory;
  add(total: number, row: number, weight: number, bytes: number): void;
  normalise(row: number, bytes: number): number;
}

/** The cache is bounded, because indexing meets most of a vocabulary and WebAssembly never releases memory. */
const MAX_CACHED_ROWS = 8192;

/**
 * Sums tokens' rows, and reads each when it is first used. Rows are centred and scaled to length 1, which also
 * undoes the offset and scale of a quantised table.
 */
export class WordTable {
  /** The kernel's memory holds the total, then the centre, and then the cached rows. */
  readonly #kernel = instantiate<Kernel>("models/static/row-math");
  readonly #floats: Float32Array;
  readonly #rowBytes: number;
  /** For each token id, the offset of its row in the kernel's memory, or 0 if the row is not cached. */
  readonly #starts: Int32Array;
  #cachedRows = 0;

  constructor(private readonly rows: Rows) {
    this.#starts = new Int32Array(rows.count);
    this.#rowBytes = Math.ceil(rows.dimensions / 4) * 16;
    // The memory is reserved up front, since pages cost nothing until they are written.
    growTo(this.#kernel.memory, (2 + Math.min(rows.count, MAX_CACHED_ROWS)) * this.#rowBytes);
    this.#floats = new Float32Array(this.#kernel.memory.buffer);
    this.#floats.set(rows.centre ?? [], this.#rowBytes / 4);
  }

  /** Adds a token's row to the total. */
  add(id: number, weight: number): void {
    this.#kernel.add(0, this.#starts[id] || this.#cacheRow(id), weight, this.#rowBytes);
  }

  clearTotal(): void {
    this.#floats.fill(0, 0, this.#rowBytes / 4);
  }

  /** Returns the total, scaled to length 1. */
  total(): Float32Array {
    if (!Number.isFinite(this.#kernel.normalise(0, this.#rowBytes)))
      throw this.rows.unusable("it holds values that are not numbers");
    return this.#floats.slice(0, this.rows.dimensions);
  }

  #cacheRow(id: number): number {
    const row = this.rows.read(id);
    if (this.#cachedRows === MAX_CACHED_ROWS) {
      this.#starts.fill(0);
      this.#cachedRows = 0;
    }
    const bytes = this.#rowBytes;
    const start = (2 + this.#cachedRows++) * bytes;
    this.#floats.set(row, start / 4);
    this.#kernel.add(start, bytes, -1, bytes);
    this.#kernel.normalise(start, bytes);
    this.#starts[id] = start;
    return start;
  }
}
