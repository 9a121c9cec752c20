import { getOrCreate } from "../core/collections.js";
import { HASH_BYTES } from "./column-cache.js";
import type { FileRecord } from "./file-set.js";
import type { TreeRecord } from "./working-tree.js";

/** The fields of a record that most files have in common with many others. */
export type RecordKind = Pick<
  TreeRecord,
  "encoding" | "isExecutable" | "target" | "skipReason" | "declaredLanguage"
>;

/** The records of a working tree without their paths, in the layout in which they are held and stored. */
export interface RecordColumns {
  hashes: Uint8Array;
  /** For each record its size, its two times and its inode. */
  numbers: Float64Array;
  /** Indexes into `kinds`. */
  kindIds: Int32Array;
  kinds: RecordKind[];
}

const NUMBERS_PER_ROW = 4;

interface OpenColumns extends RecordColumns {
  hashes: Buffer;
  hashView: DataView;
}

/**
 * A path and a row of some columns. With fields of its own, a record would be seven objects on the heap, and the
 * collector's passes over those of a large tree would hold up answers.
 */
class Row implements TreeRecord {
  readonly #columns: OpenColumns;
  readonly #row: number;

  constructor(
    readonly path: string,
    columns: OpenColumns,
    row: number,
  ) {
    this.#columns = columns;
    this.#row = row;
  }

  get hash(): string {
    return this.#columns.hashes.toString("hex", this.#row * HASH_BYTES, (this.#row + 1) * HASH_BYTES);
  }

  get size(): number {
    return this.#columns.numbers[this.#row * NUMBERS_PER_ROW] as number;
  }

  get mtimeMs(): number {
    return this.#columns.numbers[this.#row * NUMBERS_PER_ROW + 1] as number;
  }

  get ctimeMs(): number {
    return this.#columns.numbers[this.#row * NUMBERS_PER_ROW + 2] as number;
  }

  get ino(): number {
    return this.#columns.numbers[this.#row * NUMBERS_PER_ROW + 3] as number;
  }

  get kind(): RecordKind {
    return this.#columns.kinds[this.#columns.kindIds[this.#row] as number] as RecordKind;
  }

  get encoding(): string | null {
    return this.kind.encoding;
  }

  get isExecutable(): boolean {
    return this.kind.isExecutable;
  }

  get target(): string | undefined {
    return this.kind.target;
  }

  get skipReason(): string | undefined {
    return this.kind.skipReason;
  }

  get declaredLanguage(): string | undefined {
    return this.kind.declaredLanguage;
  }

  hashWord(index: number): number {
    return this.#columns.hashView.getInt32(this.#row * HASH_BYTES + index * 4);
  }
}

export function packRecords(records: readonly TreeRecord[]): RecordColumns {
  const columns = {
    hashes: Buffer.alloc(records.length * HASH_BYTES),
    numbers: new Float64Array(records.length * NUMBERS_PER_ROW),
    kindIds: new Int32Array(records.length),
    kinds: [] as RecordKind[],
  };
  const [idsByText, idsByKind] = [new Map<string, number>(), new Map<RecordKind, number>()];
  const idOf = (fields: RecordKind): number => {
    const kind = kindOf(fields);
    return getOrCreate(idsByText, JSON.stringify(kind), () => columns.kinds.push(kind) - 1);
  };
  records.forEach((record, row) => {
    const { hash, size, mtimeMs, ctimeMs, ino } = record;
    columns.hashes.write(hash, row * HASH_BYTES, "hex");
    columns.numbers.set([size, mtimeMs, ctimeMs, ino], row * NUMBERS_PER_ROW);
    columns.kindIds[row] =
      record instanceof Row ? getOrCreate(idsByKind, record.kind, () => idOf(record)) : idOf(record);
  });
  return columns;
}

/** `paths` has one path for each row. */
export function recordsIn(
  { hashes, numbers, kindIds, kinds }: RecordColumns,
  paths: readonly string[],
): TreeRecord[] {
  const columns = {
    hashes: Buffer.from(hashes.buffer, hashes.byteOffset, hashes.length),
    hashView: new DataView(hashes.buffer, hashes.byteOffset, hashes.length),
    numbers,
    kindIds,
    kinds,
  };
  return paths.map((path, row) => new Row(path, columns, row));
}

/** The 32 bits at this index of the record's hash, as a signed number. */
export function hashWordOf(record: FileRecord, index: number): number {
  if (record instanceof Row) return record.hashWord(index);
  return Number.parseInt(record.hash.slice(index * 8, index * 8 + 8), 16) | 0;
}

/** A copy of the record with other values for some fields. Spreading a row would copy its path alone. */
export function withFields(record: FileRecord, fields: Partial<FileRecord>): FileRecord {
  if (!(record instanceof Row)) return { ...record, hash: record.hash, ...fields };
  const { path, hash, size, mtimeMs, ctimeMs, ino, kind } = record;
  const copy: TreeRecord = { path, hash, size, mtimeMs, ctimeMs, ino, ...kind };
  return { ...copy, hash, ...fields };
}

function kindOf({ encoding, isExecutable, target, skipReason, declaredLanguage }: RecordKind): RecordKind {
  return { encoding, isExecutable, target, skipReason, declaredLanguage };
}
