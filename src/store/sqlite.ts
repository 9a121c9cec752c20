import Database from "better-sqlite3";
import { getOrCreate } from "../core/collections.js";

export type SqlValue = string | number | Uint8Array | null;

/** The only file that knows which SQLite binding we use. Values always go in as parameters. */
export class Connection {
  readonly #database: Database.Database;
  readonly #statements = new Map<string, Database.Statement<SqlValue[]>>();

  constructor(file: string, options: { busyTimeoutMs: number; create: boolean }) {
    this.#database = new Database(file, { timeout: options.busyTimeoutMs, fileMustExist: !options.create });
  }

  /** For statements without parameters. */
  exec(sql: string): void {
    this.#database.exec(sql);
  }

  /** Gives the id of the last row inserted. */
  run(sql: string, ...values: SqlValue[]): number {
    return Number(this.#prepare(sql).run(...values).lastInsertRowid);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  pragma(name: string): unknown {
    return this.#database.pragma(name, { simple: true });
  }

  /** Everything read inside comes from one state of the database. */
  read<T>(action: () => T): T {
    return this.#database.transaction(action).deferred();
  }

  /** Takes the write lock at once: upgrading a read later fails whatever the timeout. */
  write<T>(action: () => T): T {
    return this.#database.transaction(action).immediate();
  }

  close(): void {
    this.#database.close();
  }

  #prepare(sql: string): Database.Statement<SqlValue[]> {
    return getOrCreate(this.#statements, sql, () => this.#database.prepare<SqlValue[]>(sql));
  }
}
