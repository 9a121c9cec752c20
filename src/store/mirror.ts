import { NumberList } from "../core/numbers.js";
import type { Connection } from "./sqlite.js";

/** The tables whose deletions are noted in `deletions`. Their ids only rise, and no row's key changes. */
type MirroredTable = "contents" | "trigram_contents" | "vector_sketches";

export interface MirroredRow {
  id: number;
  key: string;
}

const ROWS_A_READ = 2000;
/** So many dropped rows may wait in memory, beyond one for each that is left. */
const SPARE_SLOTS = 4096;

/** The rows that a mirror has read since it last started over. Each has a slot, from 1 up in the order of their ids. */
export class Slots {
  readonly byKey = new Map<string, number>();
  /** 0 for a row that is not here. */
  readonly #byId = new NumberList();
  readonly ids = new NumberList();
  /** By slot. 0 once the row is deleted. */
  readonly isAlive = new NumberList();
  readonly keys: string[] = [""];
  /** Rises with every change. */
  version = 0;

  constructor() {
    this.ids.push(0);
    this.isAlive.push(0);
  }

  /** One more than the last slot. */
  get end(): number {
    return this.keys.length;
  }

  get byId(): Int32Array {
    return this.#byId.values;
  }

  add({ id, key }: MirroredRow): void {
    this.#byId.reserve(id + 1 - this.#byId.length);
    this.#byId.length = id + 1;
    this.#byId.values[id] = this.end;
    this.byKey.set(key, this.end);
    this.ids.push(id);
    this.isAlive.push(1);
    this.keys.push(key);
    this.version++;
  }

  remove(id: number): void {
    const slot = this.byId[id];
    if (!slot) return;
    this.byKey.delete(this.keys[slot] as string);
    this.keys[slot] = "";
    this.byId[id] = this.isAlive.values[slot] = 0;
    this.version++;
  }
}

/** What is kept of each row besides its key. `add` gets the rows in the order of their slots. */
export interface Contents<Row> {
  add(rows: readonly Row[]): void;
}

/** Any mirror, whatever it keeps. */
export interface Follower {
  readonly slots: Slots;
  readonly source: { table: MirroredTable };
  step(index: Connection): boolean;
}

/** A table of the index in memory. It follows what any process writes, and reads only what has changed. */
export class Mirror<Row extends MirroredRow, Kept extends Contents<Row>> {
  slots = new Slots();
  kept: Kept;
  #lastId = 0;
  #lastDeletion: number | undefined;

  /** `columns` are those to read besides the id and the key. */
  constructor(
    readonly source: { table: MirroredTable; columns: readonly string[]; space?: number },
    private readonly keep: () => Kept,
  ) {
    this.kept = keep();
  }

  /** Tells whether it has now caught up. Call it inside one read. */
  step(index: Connection): boolean {
    const { table, columns, space } = this.source;
    this.#applyDeletions(index);
    const rows = index.all<Row>(
      `SELECT ${["id", "key", ...columns].join(", ")} FROM ${table}
       WHERE id > ? ${space === undefined ? "" : "AND space = ?"} ORDER BY id LIMIT ${ROWS_A_READ}`,
      this.#lastId,
      ...(space === undefined ? [] : [space]),
    );
    for (const row of rows) this.slots.add(row);
    if (rows.length > 0) this.kept.add(rows);
    this.#lastId = rows.at(-1)?.id ?? this.#lastId;
    return rows.length < ROWS_A_READ;
  }

  #applyDeletions(index: Connection): void {
    const last = index.get<{ seq: number | null }>("SELECT max(seq) AS seq FROM deletions")?.seq ?? 0;
    const since = this.#lastDeletion ?? last;
    this.#lastDeletion = last;
    if (since === last) return;
    const sql = "SELECT source, row FROM deletions WHERE seq > ?";
    const deletions = index.all<{ source: string; row: number }>(sql, since);
    for (const { source, row } of deletions) if (source === this.source.table) this.slots.remove(row);
    const hasMissedSome = deletions.length !== last - since;
    if (!hasMissedSome && this.slots.end <= this.slots.byKey.size * 2 + SPARE_SLOTS) return;
    [this.slots, this.kept, this.#lastId] = [new Slots(), this.keep(), 0];
  }
}
