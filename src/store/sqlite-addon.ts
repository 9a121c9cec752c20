import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { codeOf, messageOf, RepobriefError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import type { Binding, SqlValue, Statement } from "./sqlite-binding.js";
import { StorageError } from "./storage-error.js";

/** The build copies this package's binaries. They use Node-API, so one serves every version of Node. */
export const ADDON_PACKAGE = "@photostructure/sqlite";

type Row = Record<string, SqlValue | bigint>;

/** The part of `node:sqlite`'s interface that we use. */
interface Addon {
  DatabaseSync: new (location: string, options: { readBigInts: boolean }) => AddonDatabase;
}

interface AddonDatabase {
  readonly isOpen: boolean;
  readonly isTransaction: boolean;
  exec(sql: string): void;
  prepare(sql: string): AddonStatement;
  close(): void;
}

interface AddonStatement {
  run(...values: SqlValue[]): { lastInsertRowid: bigint };
  get(...values: SqlValue[]): Row | undefined;
  all(...values: SqlValue[]): Row[];
  iterate(): Iterable<Row>;
}

const require = createRequire(import.meta.url);
let addon: Addon | undefined;

export function addonFile(platform: string, arch: string, isMusl: boolean): string {
  return packageFile(`dist/sqlite/${platform}-${arch}${isMusl ? "-musl" : ""}.node`);
}

function loadAddon(): Addon {
  const { platform, arch } = process;
  try {
    return require(addonFile(platform, arch, existsSync("/etc/alpine-release")));
  } catch (error) {
    try {
      // If the bundled binaries do not fit the system, the user can install the
      // package, which compiles itself.
      return require(ADDON_PACKAGE);
    } catch (second) {
      const cause = codeOf(second) === "MODULE_NOT_FOUND" ? error : second;
      throw new RepobriefError(
        "broken_install",
        `Could not load SQLite for ${platform} on ${arch}: ${messageOf(cause).replace(/\n.*/s, "")}`,
        `Install repobrief again. On a Linux with glibc before 2.29, also install ${ADDON_PACKAGE} beside it, which needs a C++ compiler.`,
        { cause },
      );
    }
  }
}

/** Opens a database under Node. */
export function openWithAddon(file: string, create: boolean): Binding {
  addon ??= loadAddon();
  const { DatabaseSync } = addon;
  // Only a URI can say that a missing file is not to be created.
  const uri = `file:${file.replace(/[%?#]|^\//g, encodeURIComponent)}?mode=${create ? "rwc" : "rw"}`;
  const database = withSqliteCodes(() => new DatabaseSync(uri, { readBigInts: true }));
  return {
    get inTransaction(): boolean {
      return database.isOpen && database.isTransaction;
    },
    exec: (sql) => withSqliteCodes(() => database.exec(sql)),
    prepare: (sql) => prepare(database, sql),
    close: () => database.isOpen && database.close(),
  };
}

function prepare(database: AddonDatabase, sql: string): Statement {
  const statement = withSqliteCodes(() => database.prepare(sql));
  const use = <T>(values: SqlValue[], action: (ready: AddonStatement, bound: SqlValue[]) => T): T =>
    withSqliteCodes(() => {
      if (!values.some(hasNul)) return action(statement, values);
      // The addon ends a string at its first NUL, so such a string goes in as bytes and is cast back.
      let place = 0;
      const casting = sql.replaceAll("?", () => (hasNul(values[place++]) ? "CAST(? AS TEXT)" : "?"));
      const bound = values.map((value) => (hasNul(value) ? Buffer.from(String(value)) : value));
      return action(database.prepare(casting), bound);
    });
  return {
    run: (...values) => use(values, (ready, bound) => ready.run(...bound)),
    get: (...values) => withNumbers(use(values, (ready, bound) => ready.get(...bound))),
    all: (...values) => use(values, (ready, bound) => ready.all(...bound)).map(withNumbers),
    *iterate(): Generator<unknown> {
      try {
        for (const row of statement.iterate()) yield withNumbers(row);
      } catch (error) {
        throw withSqliteCode(error);
      }
    },
  };
}

function hasNul(value: SqlValue | undefined): boolean {
  return typeof value === "string" && value.includes("\0");
}

/**
 * Converts bigints to numbers. Integers are read as bigints because the addon
 * throws on a damaged, huge value.
 */
function withNumbers(row: Row | undefined): Row | undefined {
  for (const column in row) if (typeof row[column] === "bigint") row[column] = Number(row[column]);
  return row;
}

function withSqliteCodes<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw withSqliteCode(error);
  }
}

/**
 * The addon names only the primary result code, so an extended code gets a numeric
 * suffix, as in `SQLITE_BUSY_2`.
 */
function withSqliteCode(error: unknown): unknown {
  if (codeOf(error) !== "ERR_SQLITE_ERROR") return error;
  const { sqliteCodeName = "SQLITE_ERROR", sqliteExtendedCode = 0 } = error as {
    sqliteCodeName?: string;
    sqliteExtendedCode?: number;
  };
  const extension = sqliteExtendedCode >> 8;
  return new StorageError(messageOf(error), extension ? `${sqliteCodeName}_${extension}` : sqliteCodeName);
}
