/** A stored vector is its scale, as a little-endian float, and then a signed byte for each dimension. */
const SCALE_BYTES = 4;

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

  constructor(
    bytes: Uint8Array,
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

  total(): Float32Array {
    const total = new Float32Array(this.dimensions);
    for (let index = 0; index < this.count; index++) this.addTo(total, index);
    return total;
  }

  /** The cosine of each with a vector of length 1. */
  cosines(query: Float32Array): Float32Array {
    const [values, { dimensions }] = [this.#values, this];
    const cosines = new Float32Array(this.count);
    for (let index = 0; index < this.count; index++) {
      const start = index * widthOf(dimensions);
      // Separate sums, so that one addition need not wait for the last.
      let [a, b, i, at] = [0, 0, 0, start + SCALE_BYTES];
      for (; i + 1 < dimensions; i += 2, at += 2) {
        a += (query[i] as number) * (values[at] as number);
        b += (query[i + 1] as number) * (values[at + 1] as number);
      }
      if (i < dimensions) a += (query[i] as number) * (values[at] as number);
      cosines[index] = (a + b) * this.#view.getFloat32(start, true);
    }
    return cosines;
  }
}
