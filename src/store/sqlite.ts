import { createRequire } from "node:module";
import { getOrCreate } from "../core/collections.js";
import { codeOf, messageOf, RepobriefError } from "../core/errors.js";
import { StorageError } from "./storage-error.js";

export type SqlValue = string | number | Uint8Array | null;

/** What better-sqlite3 and `bun:sqlite` have in common. */
interface Binding {
  readonly inTransaction: boolean;
  exec(sql: string): unknown;
  prepare(sql: string): Statement;
  close(): unknown;
}

interface Statement {
  run(...values: SqlValue[]): { lastInsertRowid: number | bigint };
  get(...values: SqlValue[]): unknown;
  all(...values: SqlValue[]): unknown[];
  iterate(): Iterable<unknown>;
  /** Bun's. Until each has had it, the connection stays open. */
  finalize?(): void;
}

const require = createRequire(import.meta.url);

function open(file: string, create: boolean): Binding {
  // Bun cannot load better-sqlite3.
  if (process.versions.bun) return new (require("bun:sqlite").Database)(file, { readwrite: true, create });
  try {
    return new (require("better-sqlite3"))(file, { fileMustExist: !create });
  } catch (error) {
    if (codeOf(error)?.startsWith("SQLITE_")) throw error;
    // The binding looks for the folder itself, and that error has no code.
    if (error instanceof TypeError) throw new StorageError(messageOf(error), "ENOENT");
    throw new RepobriefError(
      "broken_install",
      `Could not load SQLite: ${messageOf(error).replace(/( Tried:)?\n.*/s, "")}`,
      "Run `npm rebuild better-sqlite3` where repobrief is installed. A change of Node's version needs that, and so does an install that ran no scripts.",
      { cause: error },
    );
  }
}

/** The only file that knows which SQLite binding we use. Values always go in as parameters. */
export class Connection {
  readonly #database: Binding;
  readonly #statements = new Map<string, Statement>();

  constructor(file: string, options: { busyTimeoutMs: number; create: boolean }) {
    this.#database = open(file, options.create);
    this.exec(`PRAGMA busy_timeout = ${options.busyTimeoutMs}`);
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

  /** Takes the write lock at once: upgrading a read later fails whatever the timeout. */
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
