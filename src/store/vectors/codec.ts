import { loadKernels } from "./kernels.js";

/** A stored vector is its scale, as a little-endian float, and then a signed byte for each dimension. */
const SCALE_BYTES = 4;
/** The kernels take up to this many dimensions at a time. */
const PADDING = 8;
const PROBE_SCALE = 32_000;

export function widthOf(dimensions: number): number {
  return SCALE_BYTES + dimensions;
}

/** The scale gives the stored vector length 1, or 0 for a vector of zeros. */
export function encodeVector(vector: Float32Array): Uint8Array {
  const bytes = new Uint8Array(widthOf(vector.length));
  let largest = 0;
  for (let i = 0; i < vector.length; i++) largest = Math.max(largest, Math.abs(vector[i] as number));
  if (largest === 0) return bytes;
  let squares = 0;
  for (let i = 0; i < vector.length; i++) {
    const value = Math.floor(((vector[i] as number) * 127) / largest + 0.5);
    bytes[SCALE_BYTES + i] = value;
    squares += value * value;
  }
  new DataView(bytes.buffer).setFloat32(0, 1 / Math.sqrt(squares), true);
  return bytes;
}

/** Stored vectors, one after another. */
export class Vectors {
  readonly count: number;
  readonly #values: Int8Array;
  readonly #view: DataView;
  #total: Float32Array | undefined;

  constructor(
    readonly bytes: Uint8Array,
    readonly dimensions: number,
  ) {
    this.count = bytes.length / widthOf(dimensions);
    this.#values = new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Adds one of them to `total`. */
  addTo(total: Float32Array, index: number): Float32Array {
    const [values, start] = [this.#values, index * widthOf(this.dimensions)];
    const scale = this.#view.getFloat32(start, true);
    for (let i = 0, at = start + SCALE_BYTES; i < this.dimensions; i++, at++)
      total[i] = (total[i] as number) + (values[at] as number) * scale;
    return total;
  }

  /** The caller may change it. */
  total(): Float32Array {
    this.#total ??= this.#add();
    return this.#total.slice();
  }

  #add(): Float32Array {
    const { dimensions, bytes } = this;
    const zeros = new Float32Array(dimensions + PADDING);
    const { add, memory } = loadKernels(zeros, bytes);
    for (let at = 0; at < bytes.length; at += widthOf(dimensions)) add(zeros.byteLength + at, dimensions);
    return new Float32Array(memory.buffer, 0, dimensions).slice();
  }

  /** The cosine of each with the query. */
  cosines({ values }: Probe): Float32Array {
    const { dimensions, bytes } = this;
    const { dot } = loadKernels(values, bytes);
    const cosines = new Float32Array(this.count);
    const [start, width] = [values.byteLength, widthOf(dimensions)];
    for (let index = 0; index < cosines.length; index++)
      cosines[index] = dot(start + index * width, dimensions) / PROBE_SCALE;
    return cosines;
  }
}

/** A query of length 1, made ready to be compared with many stored vectors. */
export class Probe {
  readonly values: Int16Array;

  constructor(query: Float32Array) {
    this.values = new Int16Array(query.length + PADDING);
    this.values.set(query.map((value) => Math.round(value * PROBE_SCALE)));
  }
}
