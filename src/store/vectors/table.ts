import type { Connection } from "../sqlite.js";
import { findSpace, type Space } from "./rows.js";
import type { SketchRun } from "./scan.js";
import { SKETCH_BYTES } from "./sketch.js";

export interface VectorRow extends SketchRun {
  id: number;
  key: string;
  /** How many of its chunks have no vector. */
  missing: number;
}

const ROWS_A_READ = 2000;
const BYTES_A_ROW = 250;

/** What one index holds of one space, in memory: a sketch for each chunk. It lasts from request to request. */
export class VectorTable {
  /** By content key, with the rows of each slab together. */
  readonly rows = new Map<string, VectorRow>();
  bytes = 0;
  #lastId = 0;
  #spaceId = 0;

  constructor(readonly space: Space) {}

  /** Reads only what has changed. */
  refresh(index: Connection): void {
    const { id = 0 } = findSpace(index, this.space) ?? {};
    const sql = "SELECT count(*) AS count FROM vector_sketches WHERE space = ? AND id <= ?";
    if (id !== this.#spaceId) this.#reset(id);
    else if (index.get<{ count: number }>(sql, id, this.#lastId)?.count !== this.rows.size)
      this.#prune(index, id);
    while (this.#readMore(index, id));
  }

  #reset(spaceId: number): void {
    this.rows.clear();
    [this.#spaceId, this.#lastId, this.bytes] = [spaceId, 0, 0];
  }

  #prune(index: Connection, space: number): void {
    const stored = index.all<{ id: number }>("SELECT id FROM vector_sketches WHERE space = ?", space);
    const ids = new Set(stored.map(({ id }) => id));
    let alive = 0;
    for (const [key, { id, chunks }] of this.rows) {
      if (ids.has(id)) alive += chunks * SKETCH_BYTES + BYTES_A_ROW;
      else this.rows.delete(key);
    }
    // A slab lasts as long as any of its rows.
    if (alive * 2 < this.bytes) this.#reset(space);
  }

  #readMore(index: Connection, space: number): boolean {
    const rows = index.all<{ id: number; key: string; missing: number; sketches: Uint8Array }>(
      "SELECT id, key, missing, sketches FROM vector_sketches WHERE space = ? AND id > ? ORDER BY id LIMIT ?",
      space,
      this.#lastId,
      ROWS_A_READ,
    );
    const slab = new Uint8Array(rows.reduce((total, { sketches }) => total + sketches.length, 0));
    let start = 0;
    for (const { id, key, missing, sketches } of rows) {
      slab.set(sketches, start);
      this.rows.set(key, { id, key, chunks: sketches.length / SKETCH_BYTES, missing, slab, start });
      start += sketches.length;
      this.#lastId = id;
    }
    this.bytes += slab.length + rows.length * BYTES_A_ROW;
    return rows.length === ROWS_A_READ;
  }
}
