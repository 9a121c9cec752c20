import { crc32 } from "node:zlib";

/**
 * SQLite has no row checksums. This checksum covers the key too, since a damaged
 * index can return the wrong row.
 */
export function checksumOf(key: string | Uint8Array, value: string | Uint8Array): number {
  return crc32(value, crc32(key));
}

/**
 * The columns are `unknown` because damage can change their type. The checksum is null only for remote
 * vectors stored by release 1.0.0.
 */
export interface CheckedRow {
  data: unknown;
  checksum: unknown;
}

/** Returns the row's bytes, or undefined if they are damaged. */
export function verifiedData(
  key: string | Uint8Array,
  { data, checksum }: CheckedRow,
): Uint8Array | undefined {
  return data instanceof Uint8Array && (checksum === null || checksum === checksumOf(key, data))
    ? data
    : undefined;
}

/** Parses a JSON column. Returns undefined if the value does not parse or has the wrong shape. */
export function parseStored<T>(text: string, isWhole: (value: Partial<T>) => boolean): T | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null && isWhole(value) ? (value as T) : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
