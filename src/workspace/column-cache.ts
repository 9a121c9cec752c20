/**
 * Keeps what a scan or git has found for later processes. A value is an object whose fields are typed arrays, or
 * anything that JSON can hold. Any value may be missing at any time.
 */
export interface ColumnCache {
  /** The name decides the type. */
  read<T extends object>(name: string): T | undefined;
  /** `make` is called some time after the reply, unless a later write of the same name replaces it. */
  write(name: string, make: () => object): void;
}

export const HASH_BYTES = 32;

/** SHA-256 hashes as one column. */
export function packHashes(hashes: readonly string[]): Uint8Array {
  return Buffer.from(hashes.join(""), "hex");
}

/** Returns a function that reads the column by row. */
export function unpackHashes({ buffer, byteOffset, length }: Uint8Array): (row: number) => string {
  const hex = Buffer.from(buffer, byteOffset, length).toString("hex");
  return (row) => hex.slice(row * HASH_BYTES * 2, (row + 1) * HASH_BYTES * 2);
}
