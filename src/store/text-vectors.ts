import { createHash } from "node:crypto";
import type { Space } from "../snapshot/vectors/vector-segment.js";
import type { Connection } from "./sqlite.js";

/** Where a model's vectors are kept: with what can be evicted, or, if they were paid for, with the user's data. */
export type VectorDatabase = "artifacts" | "user";

export interface TextVector {
  key: Uint8Array;
  data: Uint8Array;
}

/** The length of a model's vectors, which only its replies can tell. */
export interface VectorSize {
  dimensions: number;
  /** Whether a whole run has ended well with it. */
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

export function readKept(database: Connection, key: Uint8Array): Uint8Array | undefined {
  return database.get<{ data: Uint8Array }>("SELECT data FROM text_vectors WHERE key = ?", key)?.data;
}

export function keepVectors(database: Connection, vectors: readonly TextVector[]): void {
  for (const { key, data } of vectors)
    database.run("INSERT OR IGNORE INTO text_vectors VALUES (?, ?)", key, data);
}

/** The oldest first. */
export function evictVectors(database: Connection, bytes: number): void {
  const last = `SELECT max(id) FROM (
    SELECT rowid AS id, sum(length(data) + 2 * length(key)) OVER (ORDER BY rowid) AS total FROM text_vectors
  ) WHERE total <= ?`;
  database.run(`DELETE FROM text_vectors WHERE rowid <= (${last})`, bytes);
}

export function readSize(database: Connection, embedder: string): VectorSize | undefined {
  const sql = "SELECT dimensions, settled FROM vector_sizes WHERE embedder = ?";
  const row = database.get<{ dimensions: number; settled: number }>(sql, embedder);
  return row && { dimensions: row.dimensions, isSettled: row.settled === 1 };
}

export function saveSize(
  database: Connection,
  embedder: string,
  { dimensions, isSettled }: VectorSize,
): void {
  database.run("REPLACE INTO vector_sizes VALUES (?, ?, ?)", embedder, dimensions, Number(isSettled));
}
