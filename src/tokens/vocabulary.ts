import { groupBy, sum } from "../core/collections.js";
import { packageFile } from "../core/package-files.js";

/** Returns the path at which the build stores the output of `packVocabulary`. */
export function vocabularyFile(name: string): string {
  return packageFile(`dist/vocabularies/${name}.bin`);
}

/** Returns the path of a vocabulary's split pattern, stored as JSON with `source` and `flags`. */
export function patternFile(name: string): string {
  return packageFile(`dist/vocabularies/${name}.json`);
}

export const NO_TOKEN = -1;
const BUCKET_BITS = 16;
/** The offsets of the buckets, and of the end of the last, come first in the file. */
const TABLE_BYTES = (2 ** BUCKET_BITS + 1) * 4;
/** Before each token's bytes: one byte for its length, and three for its rank. */
const HEADER_BYTES = 4;

/** Maps a token's bytes to its rank. The file is a ready-made hash table, so loading it is a single read. */
export class Vocabulary {
  readonly #view: DataView;

  constructor(private readonly data: Uint8Array) {
    this.#view = new DataView(data.buffer, data.byteOffset, data.length);
  }

  /** Returns the token's rank, or `NO_TOKEN`. Tokens with lower ranks are merged first. */
  rankOf(bytes: Uint8Array, start: number, end: number): number {
    const { data } = this;
    const length = end - start;
    const bucket = bucketOf(bytes, start, end) * 4;
    const last = this.#view.getInt32(bucket + 4, true);
    for (let at = this.#view.getInt32(bucket, true); at < last; at += HEADER_BYTES + (data[at] as number)) {
      if (data[at] !== length) continue;
      let same = 0;
      while (same < length && data[at + HEADER_BYTES + same] === bytes[start + same]) same++;
      if (same === length) return this.#view.getInt32(at, true) >> 8;
    }
    return NO_TOKEN;
  }
}

/**
 * Builds a vocabulary file. `tokens` must be in rank order, which puts the most common first in each bucket.
 */
export function packVocabulary(tokens: readonly Uint8Array[]): Uint8Array {
  const buckets = groupBy(tokens.entries(), ([, token]) => bucketOf(token, 0, token.length));
  const data = Buffer.alloc(TABLE_BYTES + sum(tokens, ({ length }) => HEADER_BYTES + length));
  for (let bucket = 0, at = TABLE_BYTES; bucket * 4 < TABLE_BYTES; bucket++) {
    data.writeInt32LE(at, bucket * 4);
    for (const [rank, token] of buckets.get(bucket) ?? []) {
      data.writeInt32LE((rank << 8) | token.length, at);
      data.set(token, at + HEADER_BYTES);
      at += HEADER_BYTES + token.length;
    }
  }
  return data;
}

function bucketOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash + (bytes[at] as number) + 1, 0x9e3779b1);
  return hash >>> (32 - BUCKET_BITS);
}
