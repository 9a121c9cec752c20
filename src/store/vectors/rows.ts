import { randomInt } from "node:crypto";
import type { Connection } from "../sqlite.js";
import { Vectors } from "./codec.js";
import { addParts } from "./parts.js";
import { sketchesOf } from "./sketch.js";

/** Vectors can be compared only within one space. */
export interface Space {
  /** Names the provider, the model and all else that shapes its vectors. */
  embedder: string;
  dimensions: number;
}

/** The vectors of one file content's chunks. */
export interface ContentVectors {
  key: string;
  /** As `codec.ts` lays them out, with zeros for a chunk that has none. */
  data: Uint8Array;
  /** How many chunks have none. */
  missing: number;
}

export function findSpace(index: Connection, space: Space): { id: number; centre: Uint8Array } | undefined {
  const sql = "SELECT id, centre FROM vector_spaces WHERE embedder = ? AND dimensions = ?";
  return index.get(sql, space.embedder, space.dimensions);
}

export function addVectors(index: Connection, space: Space, contents: readonly ContentVectors[]): void {
  const { id: spaceId, centre: stored } = findSpace(index, space) ?? addSpace(index, space, contents);
  const centre = new Float32Array(new Uint8Array(stored).buffer);
  for (const { key, data, missing } of contents) {
    // It may have been purged while it was being embedded.
    if (!index.get("SELECT 1 FROM contents WHERE key = ?", key)) continue;
    // Another process may have done better meanwhile.
    const sql = "SELECT 1 FROM vector_sketches WHERE key = ? AND space = ? AND missing <= ?";
    if (index.get(sql, key, spaceId, missing)) continue;
    index.run("DELETE FROM vector_sketches WHERE key = ? AND space = ?", key, spaceId);
    const vectors = new Vectors(data, space.dimensions);
    const id = index.run(
      "INSERT INTO vector_sketches (space, key, missing, sketches) VALUES (?, ?, ?, ?)",
      spaceId,
      key,
      missing,
      sketchesOf(vectors, centre),
    );
    addParts(index, id, vectors);
  }
}

/** A model's vectors all lean one way, and the first of them show which. Only the sketches depend on it. */
function addSpace(
  index: Connection,
  { embedder, dimensions }: Space,
  contents: readonly ContentVectors[],
): { id: number; centre: Uint8Array } {
  const total = new Float32Array(dimensions);
  let count = 0;
  for (const vectors of contents.map(({ data }) => new Vectors(data, dimensions)))
    for (let at = 0; at < vectors.count; at++, count++) vectors.addTo(total, at);
  const centre = new Uint8Array(total.map((value) => value / (count || 1)).buffer);
  const sql = "INSERT INTO vector_spaces VALUES (?, ?, ?, ?)";
  return { id: index.run(sql, randomInt(1, 2 ** 30), embedder, dimensions, centre), centre };
}
