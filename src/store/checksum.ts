import { crc32 } from "node:zlib";

/** SQLite keeps no checksum of a row. This one covers the key too, since a damaged index can lead to another row. */
export function checksumOf(key: string | Uint8Array, value: string | Uint8Array): number {
  return crc32(value, crc32(key));
}

/** Damage can change a column's type too. Only the vectors that release 1.0.0 paid for have no checksum. */
export interface CheckedRow {
  data: unknown;
  checksum: unknown;
}

/** The row's bytes, unless they are damaged. */
export function soundData(key: string | Uint8Array, { data, checksum }: CheckedRow): Uint8Array | undefined {
  return data instanceof Uint8Array && (checksum === null || checksum === checksumOf(key, data))
    ? data
    : undefined;
}
