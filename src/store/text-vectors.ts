import { createHash } from "node:crypto";
import type { Space } from "../snapshot/vectors/vector-segment.js";
import { type CheckedRow, checksumOf, verifiedData } from "./row-checks.js";
import type { Connection } from "./sqlite.js";

/**
 * Where a model's vectors are stored: in the evictable cache or, if they were paid for, with the user's data.
 */
export type VectorDatabase = "artifacts" | "user";

export interface TextVector {
  key: Uint8Array;
  data: Uint8Array;
}

/** The length of a model's vectors, which only its replies can tell. */
export interface VectorSize {
  dimensions: number;
  /** True once a complete run has succeeded with this size. */
  isSettled: boolean;
}

const KEY_BYTES = 16;

export function textKey({ embedder, dimensions }: Space, text: string): Buffer {
  return createHash("sha256")
    .update(`${embedder} ${dimensions}\0`)
    .update(text)
    .digest()
    .subarray(0, KEY_BYTES);
}

/** A damaged vector counts as missing, so it is computed again. */
export function readVector(database: Connection, key: Uint8Array): Uint8Array | undefined {
  const row = database.get<CheckedRow>("SELECT data, checksum FROM text_vectors WHERE key = ?", key);
  return row && verifiedData(key, row);
}

export function keepVectors(database: Connection, vectors: readonly TextVector[]): void {
  for (const { key, data } of vectors)
    database.run("REPLACE INTO text_vectors VALUES (?, ?, ?)", key, data, checksumOf(key, data));
}

/** Deletes up to `bytes` of vectors, oldest first. */
export function evictVectors(database: Connection, bytes: number): void {
  const last = `SELECT max(id) FROM (
    SELECT rowid AS id, sum(length(data) + 2 * length(key)) OVER (ORDER BY rowid) AS total FROM text_vectors
  ) WHERE total <= ?`;
  database.run(`DELETE FROM text_vectors WHERE rowid <= (${last})`, bytes);
}

export function readSize(database: Connection, embedder: string): VectorSize | undefined {
  const sql = "SELECT dimensions, settled, checksum FROM vector_sizes WHERE embedder = ?";
  const row = database.get<{ dimensions: number; settled: number; checksum: number | null }>(sql, embedder);
  if (!row) return undefined;
  const size = { dimensions: row.dimensions, isSettled: row.settled === 1 };
  return row.checksum === null || row.checksum === checksumOfSize(embedder, size) ? size : undefined;
}

export function saveSize(database: Connection, embedder: string, size: VectorSize): void {
  const values = [size.dimensions, Number(size.isSettled), checksumOfSize(embedder, size)];
  database.run("REPLACE INTO vector_sizes VALUES (?, ?, ?, ?)", embedder, ...values);
}

function checksumOfSize(embedder: string, { dimensions, isSettled }: VectorSize): number {
  return checksumOf(embedder, `${dimensions} ${isSettled}`);
}
