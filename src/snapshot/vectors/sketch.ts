import { hash32 } from "../../core/hash.js";

/**
 * A sketch is a rough copy of a vector that is cheap to scan: the signs of its offset from its document's mean after a
 * fixed rotation, and a byte for that offset's length. It depends on no other document.
 */
const SIGN_BYTES = 47;
const SKETCH_BITS = SIGN_BYTES * 8;
export const SKETCH_BYTES = SIGN_BYTES + 1;
const LENGTH_UNIT = 2 / 255;

const flips = new Map<number, Float32Array>();

/** Mixes all dimensions by fixed sign flips and a Hadamard transform, so that every bit is equally informative. */
function rotate(vector: Float32Array): Float32Array {
  const size = 2 ** Math.ceil(Math.log2(Math.max(SKETCH_BITS, vector.length)));
  let signs = flips.get(size);
  if (!signs) {
    signs = Float32Array.from({ length: size }, (_, i) => (hash32(`${i} flip`) & 0x10000 ? 1 : -1));
    flips.set(size, signs);
  }
  const values = new Float32Array(size);
  // A short vector is repeated. Padding it with zeros would only make the signs repeat.
  const copies = Math.floor(size / vector.length);
  const scale = 1 / Math.sqrt(copies);
  for (let start = 0; start < copies * vector.length; start += vector.length)
    for (let i = 0; i < vector.length; i++)
      values[start + i] = (vector[i] as number) * (signs[start + i] as number) * scale;
  for (let span = 1; span < size; span *= 2) {
    for (let start = 0; start < size; start += span * 2) {
      for (let i = start; i < start + span; i++) {
        const a = values[i] as number;
        const b = values[i + span] as number;
        values[i] = a + b;
        values[i + span] = a - b;
      }
    }
  }
  return values;
}

export function sketchesOf(
  vectors: { count: number; addTo(total: Float32Array, index: number): Float32Array },
  mean: Float32Array,
): Uint8Array {
  const sketches = new Uint8Array(vectors.count * SKETCH_BYTES);
  if (vectors.count === 1) return sketches;
  const opposite = mean.map((value) => -value);
  for (let index = 0; index < vectors.count; index++) {
    const offset = vectors.addTo(opposite.slice(), index);
    const [rotated, start] = [rotate(offset), index * SKETCH_BYTES];
    for (let byte = 0; byte < SIGN_BYTES; byte++) {
      let bits = 0;
      for (let bit = 0; bit < 8; bit++) bits |= Number((rotated[byte * 8 + bit] as number) > 0) << bit;
      sketches[start + byte] = bits;
    }
    let squares = 0;
    for (let i = 0; i < offset.length; i++) squares += (offset[i] as number) * (offset[i] as number);
    sketches[start + SIGN_BYTES] = Math.round(Math.sqrt(squares) / LENGTH_UNIT);
  }
  return sketches;
}

const SIZE_BITS = 3;
export const PLANE_BYTES = (1 + SIZE_BITS) * SKETCH_BYTES;
/** The step of the quantised magnitudes, in standard deviations. Seven steps cover all but the rarest values. */
const SIZE_STEP = 0.38;
const LARGE_SIZE = 2;

/** A rotated query as bit planes: one for the signs, and one for each bit of the magnitudes. */
export interface SketchQuery {
  planes: Uint8Array;
  /** The sum of the quantised magnitudes. */
  total: number;
  /** Turns a sketch's score into an estimate of the query's product with the offset. */
  scale: number;
  /** The total and scale for a rough score, which counts each large magnitude as 1 and the others as 0. */
  rough: { total: number; scale: number };
}

export function sketchQueryOf(query: Float32Array): SketchQuery {
  const values = rotate(query).subarray(0, SKETCH_BITS);
  const step = (SIZE_STEP * Math.hypot(...values)) / Math.sqrt(SKETCH_BITS);
  const planes = new Uint8Array(PLANE_BYTES);
  let [total, squares, largeCount, largeTotal] = [0, 0, 0, 0];
  for (let at = 0; at < values.length; at++) {
    const size = Math.min(2 ** SIZE_BITS - 1, Math.round(Math.abs(values[at] as number) / step));
    const bits = (Number((values[at] as number) > 0) << SIZE_BITS) | size;
    total += size;
    squares += size * size;
    if (size >= LARGE_SIZE) {
      largeCount++;
      largeTotal += size;
    }
    for (let row = 0; row <= SIZE_BITS; row++)
      (planes[row * SKETCH_BYTES + (at >> 3)] as number) |= ((bits >> (SIZE_BITS - row)) & 1) << (at & 7);
  }
  // For standard normal x and y, the mean of x * sign(y) is their correlation times sqrt(2 / pi).
  const scale = (step * LENGTH_UNIT) / (SKETCH_BITS * Math.sqrt(2 / Math.PI));
  return { planes, total, scale, rough: { total: largeCount, scale: (scale * squares) / largeTotal } };
}
