import { Probe, Vectors } from "../../store/vectors/codec.js";
import { partsOf } from "../../store/vectors/nearest.js";
import { PART_CHUNKS, TOTAL_PART } from "../../store/vectors/parts.js";
import type { VectorRow, VectorTable } from "../../store/vectors/table.js";
import type { Ground } from "./ground.js";

/** A file with this many has a near chunk for most queries, so what is read of it stays in memory. */
const KEPT_CHUNKS = 24;

/** Compares the stored vectors of files with one query. */
export class RowReader {
  readonly #probe: Probe;
  /** The rows that have one part, which gives their sum too. */
  readonly #small = new Map<VectorRow, Vectors | undefined>();

  constructor(
    private readonly ground: Pick<Ground, "store" | "memory">,
    private readonly table: VectorTable,
    query: Float32Array,
  ) {
    this.#probe = new Probe(query);
  }

  /** By chunk. Those of the parts that are left out are minus infinity. Empty if the row has been purged. */
  cosines(row: VectorRow, parts = partsOf(row)): Float32Array {
    const cosines = new Float32Array(row.chunks).fill(Number.NEGATIVE_INFINITY);
    for (const part of parts) {
      const vectors = this.#vectors(row, part);
      if (!vectors) return new Float32Array(0);
      cosines.set(vectors.cosines(this.#probe), part * PART_CHUNKS);
    }
    return cosines;
  }

  /** The sum of its vectors, which the caller may change. */
  total(row: VectorRow): Float32Array | undefined {
    if (row.chunks <= PART_CHUNKS) return this.#vectors(row, 0)?.total();
    const bytes = this.#read(row, TOTAL_PART);
    return bytes && new Float32Array(new Uint8Array(bytes).buffer);
  }

  #vectors(row: VectorRow, part: number): Vectors | undefined {
    const known = this.#small.get(row);
    if (known) return known;
    const bytes = this.#read(row, part);
    const vectors = bytes && new Vectors(bytes, this.table.space.dimensions);
    if (row.chunks <= PART_CHUNKS) this.#small.set(row, vectors);
    return vectors;
  }

  #read(row: VectorRow, part: number): Uint8Array | undefined {
    const { store, memory } = this.ground;
    if (row.chunks < KEPT_CHUNKS) return store.vectorPart(row, part);
    const key = `vectors ${this.table.spaceId} ${row.id} ${part}`;
    const known = memory.get<Uint8Array>(key);
    const bytes = known ?? store.vectorPart(row, part);
    return known ?? (bytes && memory.set(key, bytes, bytes.length));
  }
}
