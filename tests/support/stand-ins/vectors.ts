import { hash32 } from "../../../src/core/hash.js";

export function wordsOf(text: string) {
  return (
    text
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** Counts words into hashed buckets, so texts that share words are near. It is not normalised. */
export function bagOfWords(text: string, dimensions: number) {
  const vector = new Array<number>(dimensions).fill(0);
  const words = wordsOf(text);
  // The low bits of FNV are poorly mixed.
  for (const word of words.length > 0 ? words : [text]) vector[(hash32(word) >>> 8) % dimensions]++;
  return vector;
}

export function unit(vector: ArrayLike<number>) {
  const values = Array.from(vector);
  const length = Math.hypot(...values);
  return values.map((value) => value / length);
}

export function cosine(a: ArrayLike<number>, b: ArrayLike<number>) {
  const other = unit(b);
  return unit(a).reduce((sum, value, i) => sum + value * other[i], 0);
}
