import type { Connection } from "../sqlite.js";
import { type Vectors, widthOf } from "./codec.js";

/**
 * A content's vectors are stored in parts of this many, since SQLite reads a value whole and a large file has
 * thousands. Where there are several parts, the sum of all the vectors comes with them.
 */
export const PART_CHUNKS = 32;
/** The part that holds the sum, as floats. */
export const TOTAL_PART = -1;
const IDS_A_ROW = 2 ** 20;

const idOf = (row: number, part: number): number => row * IDS_A_ROW + part + 1;

export function addParts(index: Connection, row: number, vectors: Vectors): void {
  const add = (part: number, data: Uint8Array): number =>
    index.run("INSERT INTO vectors VALUES (?, ?)", idOf(row, part), data);
  if (vectors.count > PART_CHUNKS) add(TOTAL_PART, new Uint8Array(vectors.total().buffer));
  const size = PART_CHUNKS * widthOf(vectors.dimensions);
  for (let at = 0; at < vectors.bytes.length; at += size)
    add(at / size, vectors.bytes.subarray(at, at + size));
}

/** Undefined if the row has been purged. */
export function readPart(index: Connection, row: number, part: number): Uint8Array | undefined {
  return index.get<{ data: Uint8Array }>("SELECT data FROM vectors WHERE id = ?", idOf(row, part))?.data;
}
