import { hash32 } from "../../core/hash.js";
import type { Vectors } from "./codec.js";

/**
 * A sketch is a rough copy of a vector that is cheap to scan: the signs of its offset from a centre after a
 * fixed rotation, and a byte for that offset's length. These numbers are part of the stored format.
 */
const SIGN_BYTES = 47;
export const SKETCH_BITS = SIGN_BYTES * 8;
export const SKETCH_BYTES = SIGN_BYTES + 1;
const LENGTH_UNIT = 2 / 255;

const flips = new Map<number, Float32Array>();

/** Spreads every dimension over all the others, by fixed sign flips and a Hadamard transform, so that each bit tells as much. */
export function rotate(vector: Float32Array): Float32Array {
  const size = 2 ** Math.ceil(Math.log2(Math.max(SKETCH_BITS, vector.length)));
  let signs = flips.get(size);
  if (!signs) {
    signs = Float32Array.from({ length: size }, (_, i) => (hash32(`${i} flip`) & 0x10000 ? 1 : -1));
    flips.set(size, signs);
  }
  const values = new Float32Array(size);
  for (let i = 0; i < vector.length; i++) values[i] = (vector[i] as number) * (signs[i] as number);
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

export function sketchesOf(vectors: Vectors, centre: Float32Array): Uint8Array {
  const sketches = new Uint8Array(vectors.count * SKETCH_BYTES);
  const opposite = centre.map((value) => -value);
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
