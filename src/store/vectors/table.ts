import { type Contents, Mirror, type MirroredRow } from "../mirror.js";
import type { Space } from "./rows.js";
import type { SketchRun } from "./scan.js";
import { SKETCH_BYTES } from "./sketch.js";

export interface VectorRow extends SketchRun {
  id: number;
  /** How many of its chunks have no vector. */
  missing: number;
}

interface StoredRow extends MirroredRow {
  missing: number;
  sketches: Uint8Array;
}

/** A sketch for each chunk. */
class Sketches implements Contents<StoredRow> {
  /** By slot, with the rows of each slab together. */
  readonly rows: VectorRow[] = [{ id: 0, chunks: 0, missing: 0, slab: new Uint8Array(0), start: 0 }];
  bytes = 0;

  add(rows: readonly StoredRow[]): void {
    const slab = new Uint8Array(rows.reduce((total, { sketches }) => total + sketches.length, 0));
    let start = 0;
    for (const { id, missing, sketches } of rows) {
      slab.set(sketches, start);
      this.rows.push({ id, chunks: sketches.length / SKETCH_BYTES, missing, slab, start });
      start += sketches.length;
    }
    this.bytes += slab.length;
  }
}

/** What one index holds of one space, in memory. `spaceId` is 0 until the space has a row. */
export class VectorTable extends Mirror<StoredRow, Sketches> {
  constructor(
    readonly space: Space,
    readonly spaceId: number,
  ) {
    super(
      { table: "vector_sketches", columns: ["missing", "sketches"], space: spaceId },
      () => new Sketches(),
    );
  }

  rowOf(key: string): VectorRow | undefined {
    return this.kept.rows[this.slots.byKey.get(key) ?? -1];
  }
}
