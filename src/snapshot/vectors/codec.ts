import { aligned, Kernels } from "./kernels.js";
import type { SketchQuery } from "./sketch.js";
import { PLANE_BYTES, sketchQueryOf } from "./sketch.js";

/** A stored vector is its scale, as a little-endian float, and then a signed byte for each dimension. */
const SCALE_BYTES = 4;
/** The kernels take up to this many dimensions at a time. */
const PADDING = 16;
export const PROBE_SCALE = 32_000;

export function widthOf(dimensions: number): number {
  return SCALE_BYTES + dimensions;
}

/** Quantises a vector. The scale is chosen so that the stored vector has length 1, or 0 if it is all zeros. */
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

  constructor(
    readonly bytes: Uint8Array,
    readonly dimensions: number,
  ) {
    this.count = bytes.length / widthOf(dimensions);
  }

  /** Adds the vector at `index` to `total`. */
  addTo(total: Float32Array, index: number): Float32Array {
    const { buffer, byteOffset } = this.bytes;
    const start = byteOffset + index * widthOf(this.dimensions);
    const scale = new DataView(buffer).getFloat32(start, true);
    const values = new Int8Array(buffer, start + SCALE_BYTES, this.dimensions);
    for (let at = 0; at < values.length; at++) (total[at] as number) += (values[at] as number) * scale;
    return total;
  }

  total(): Float32Array {
    const total = new Float32Array(this.dimensions);
    for (let index = 0; index < this.count; index++) this.addTo(total, index);
    return total;
  }

  /** Returns the cosine of each vector with the query. */
  cosines(probe: Probe): Float32Array {
    const { dimensions, bytes, count } = this;
    const start = probe.bytes.length;
    const out = aligned(start + bytes.length);
    shared ??= new Kernels();
    const memory = shared.reserve(out + count * Float32Array.BYTES_PER_ELEMENT);
    memory.set(probe.bytes);
    memory.set(bytes, start);
    shared.cosines(start, start + bytes.length, dimensions, PROBE_SCALE, out);
    return shared.results(out, count).slice();
  }
}

let shared: Kernels | undefined;

/** A unit query vector in the layout of `kernels.wat`: quantised for sketches, and then for stored vectors. */
export class Probe {
  readonly bytes: Uint8Array;
  readonly sketch: SketchQuery;

  constructor(query: Float32Array, forSketches: Float32Array = query) {
    this.sketch = sketchQueryOf(forSketches);
    this.bytes = new Uint8Array(Probe.sizeFor(query.length));
    this.bytes.set(this.sketch.planes);
    new Int16Array(this.bytes.buffer, PLANE_BYTES).set(query.map((value) => Math.round(value * PROBE_SCALE)));
  }

  /** Returns the size in bytes, which is a multiple of 16. */
  static sizeFor(dimensions: number): number {
    return PLANE_BYTES + Math.ceil(dimensions / PADDING) * PADDING * Int16Array.BYTES_PER_ELEMENT;
  }
}
