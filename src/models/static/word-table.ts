import { closeSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import { DamagedIndexError } from "../../core/blocks.js";
import { messageOf } from "../../core/errors.js";
import { growTo, instantiate, type WasmMemory } from "../../core/wasm.js";
import { type ModelFiles, unusable } from "../files/model-files.js";
import { bytesPerValue, numbersOf, type TensorType } from "../files/tensor.js";

/** Where a model's file has its table of word embeddings. */
export interface TableLayout {
  file: string;
  offset: number;
  type: TensorType;
  rows: number;
  dimensions: number;
}

/** What is known of a table without reading it. */
export interface PreparedTable {
  layout: TableLayout;
  centre: Float32Array;
  /** One for each row, so that a process checks only the rows that it reads. */
  checksums: Uint32Array;
}

interface Kernel {
  memory: WasmMemory;
  add(total: number, row: number, weight: number, bytes: number): void;
  normalise(row: number, bytes: number): number;
}

/** Indexing meets most of a vocabulary, and WebAssembly never gives memory back. */
const MAX_CACHED_ROWS = 8192;

/**
 * The first layer of a transformer: a vector for each token, read from the model's file when it is first used.
 * Rows are centred and scaled to length 1, which also undoes the offset and scale of a quantised table.
 */
export class WordTable {
  /** The kernel's memory has the total, the centre, and then the cached rows. */
  readonly #kernel = instantiate<Kernel>("models/static/row-math");
  readonly #floats: Float32Array;
  readonly #rowBytes: number;
  /** By token id, where its row starts in that memory, or 0. */
  readonly #starts: Int32Array;
  #cachedRows = 0;
  readonly #rawRow: Uint8Array;
  #descriptor: number;
  readonly #layout: TableLayout;
  readonly #checksums: Uint32Array;

  constructor(
    private readonly files: ModelFiles,
    private readonly path: string,
    { layout, centre, checksums }: PreparedTable,
    /** Called before a damaged row ends the request. */
    private readonly onDamage: () => void,
  ) {
    [this.#layout, this.#checksums] = [layout, checksums];
    this.#starts = new Int32Array(layout.rows);
    this.#rawRow = new Uint8Array(layout.dimensions * bytesPerValue(layout.type));
    this.#rowBytes = Math.ceil(layout.dimensions / 4) * 16;
    // Pages cost nothing until they are written.
    growTo(this.#kernel.memory, (2 + Math.min(layout.rows, MAX_CACHED_ROWS)) * this.#rowBytes);
    this.#floats = new Float32Array(this.#kernel.memory.buffer);
    this.#floats.set(centre, this.#rowBytes / 4);
    try {
      this.#descriptor = openSync(path, "r");
    } catch (error) {
      throw this.#unreadable(error);
    }
  }

  /** Adds a token's row to the total. */
  add(id: number, weight: number): void {
    this.#kernel.add(0, this.#starts[id] || this.#cacheRow(id), weight, this.#rowBytes);
  }

  clearTotal(): void {
    this.#floats.fill(0, 0, this.#rowBytes / 4);
  }

  /** The total, scaled to length 1. */
  total(): Float32Array {
    if (!Number.isFinite(this.#kernel.normalise(0, this.#rowBytes)))
      throw unusable(this.files, "it holds values that are not numbers");
    return this.#floats.slice(0, this.#layout.dimensions);
  }

  close(): void {
    if (this.#descriptor >= 0) closeSync(this.#descriptor);
    this.#descriptor = -1;
  }

  #cacheRow(id: number): number {
    const raw = this.#rawRow;
    try {
      if (readSync(this.#descriptor, raw, 0, raw.length, this.#layout.offset + id * raw.length) < raw.length)
        throw new Error("it is cut short");
    } catch (error) {
      throw this.#unreadable(error);
    }
    if (crc32(raw) !== this.#checksums[id]) {
      this.onDamage();
      throw new DamagedIndexError(this.path);
    }
    if (this.#cachedRows === MAX_CACHED_ROWS) {
      this.#starts.fill(0);
      this.#cachedRows = 0;
    }
    const bytes = this.#rowBytes;
    const start = (2 + this.#cachedRows++) * bytes;
    this.#floats.set(numbersOf(this.#layout.type, raw), start / 4);
    this.#kernel.add(start, bytes, -1, bytes);
    this.#kernel.normalise(start, bytes);
    this.#starts[id] = start;
    return start;
  }

  #unreadable(error: unknown): Error {
    return unusable(this.files, `${this.#layout.file} cannot be read (${messageOf(error)})`);
  }
}
