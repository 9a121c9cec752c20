export type SqlValue = string | number | Uint8Array | null;

/** A database as `bun:sqlite` offers it. An error's `code` is SQLite's, such as `SQLITE_BUSY`. */
export interface Binding {
  readonly inTransaction: boolean;
  exec(sql: string): unknown;
  prepare(sql: string): Statement;
  close(): unknown;
}

export interface Statement {
  run(...values: SqlValue[]): { lastInsertRowid: number | bigint };
  get(...values: SqlValue[]): unknown;
  all(...values: SqlValue[]): unknown[];
  iterate(): Iterable<unknown>;
  /** Only Bun has this method. Its connection stays open until every statement is finalized. */
  finalize?(): void;
}
