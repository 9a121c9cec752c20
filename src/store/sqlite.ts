import { createRequire } from "node:module";
import { getOrCreate } from "../core/collections.js";
import { openWithAddon } from "./sqlite-addon.js";
import type { Binding, SqlValue, Statement } from "./sqlite-binding.js";

function open(file: string, create: boolean): Binding {
  if (!process.versions.bun) return openWithAddon(file, create);
  return new (createRequire(import.meta.url)("bun:sqlite").Database)(file, { readwrite: true, create });
}

/** One connection, under Node or Bun. Values always go in as parameters, each a plain `?`. */
export class Connection {
  readonly #database: Binding;
  readonly #statements = new Map<string, Statement>();

  constructor(file: string, options: { busyTimeoutMs: number; create: boolean }) {
    this.#database = open(file, options.create);
    this.exec(`PRAGMA busy_timeout = ${options.busyTimeoutMs}`);
  }

  /** Runs statements that have no parameters. */
  exec(sql: string): void {
    this.#database.exec(sql);
  }

  /** Runs a statement and returns the id of the last inserted row. */
  run(sql: string, ...values: SqlValue[]): number {
    return Number(this.#prepare(sql).run(...values).lastInsertRowid);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return (this.#prepare(sql).get(...values) ?? undefined) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  /** Like `all`, for more rows than fit in memory. */
  rows<Row>(sql: string): Iterable<Row> {
    return this.#prepare(sql).iterate() as Iterable<Row>;
  }

  pragma(name: string): unknown {
    return Object.values(this.all<object>(`PRAGMA ${name}`)[0] ?? {})[0];
  }

  /**
   * Runs a transaction. It takes the write lock at once, because upgrading a read
   * lock ignores the busy timeout.
   */
  write<T>(action: () => T): T {
    this.run("BEGIN IMMEDIATE");
    try {
      const result = action();
      this.run("COMMIT");
      return result;
    } finally {
      if (this.#database.inTransaction) this.run("ROLLBACK");
    }
  }

  close(): void {
    for (const statement of this.#statements.values()) statement.finalize?.();
    this.#statements.clear();
    this.#database.close();
  }

  #prepare(sql: string): Statement {
    return getOrCreate(this.#statements, sql, () => this.#database.prepare(sql));
  }
}
