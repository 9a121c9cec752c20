import { closeSync, existsSync, mkdirSync, openSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { codeOf, isMissingFile, messageOf, RepobriefError } from "../core/errors.js";
import { mayBeOnNetwork } from "../workspace/network-folder.js";
import { checksumOf } from "./row-checks.js";
import type { Schema } from "./schema.js";
import { Connection } from "./sqlite.js";
import { StorageError } from "./storage-error.js";

const BUSY_TIMEOUT_MS = 60_000;
const WAL_LIMIT_BYTES = 16 * 1024 * 1024;
const RETRY_MS = 5;

const SETTINGS = `PRAGMA journal_size_limit = ${WAL_LIMIT_BYTES};
  PRAGMA wal_autocheckpoint = ${WAL_LIMIT_BYTES / 4096}`;

export function openDatabase(file: string): Connection {
  const database = new Connection(file, { busyTimeoutMs: BUSY_TIMEOUT_MS, create: false });
  try {
    database.exec(SETTINGS);
    setSynchronous(database);
  } catch (error) {
    database.close();
    throw error;
  }
  return database;
}

/**
 * With a write-ahead log, `NORMAL` can lose the last commits in a power cut but cannot corrupt the
 * database. Without the log it can.
 */
function setSynchronous(database: Connection): void {
  database.exec(`PRAGMA synchronous = ${database.pragma("journal_mode") === "wal" ? "NORMAL" : "FULL"}`);
}

export function withDatabase<T>(file: string, action: (database: Connection) => T): T {
  const database = openDatabase(file);
  try {
    return action(database);
  } finally {
    database.close();
  }
}

/** Runs one transaction. */
export function writeTo<T>(database: Connection, action: () => T): Promise<T> {
  return whenFree(database, () => database.write(action));
}

/** Retries while another process is writing. SQLite's own busy timeout would block this thread. */
async function whenFree<T>(database: Connection, action: () => T): Promise<T> {
  for (const deadline = performance.now() + BUSY_TIMEOUT_MS; ; await setTimeout(RETRY_MS)) {
    try {
      return withoutWaiting(database, action);
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
    }
  }
}

function withoutWaiting<T>(database: Connection, action: () => T): T {
  database.exec("PRAGMA busy_timeout = 0");
  try {
    return action();
  } finally {
    database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  }
}

function isBusy(error: unknown): boolean {
  return codeOf(error)?.startsWith("SQLITE_BUSY") ?? false;
}

/** Returns an id that changes when another file replaces this one. An open file's inode cannot be reused. */
export function identityOf(file: string): string | undefined {
  try {
    const { dev, ino } = statSync(file, { bigint: true });
    return `${dev} ${ino}`;
  } catch (error) {
    if (isMissingFile(error)) return undefined;
    throw error;
  }
}

/** Creates a file, and the folders above it, that only their owner can read. */
export function createPrivateFile(file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // Closing any descriptor of a file drops this process's locks on it, so an
    // existing file is never opened here.
    if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
  } catch (error) {
    throw new StorageError(messageOf(error), codeOf(error));
  }
}

/** Throws if a later release wrote the database, or if its schema is damaged. */
export function checkVersion(file: string, database: Connection, { version, hasChecksum }: Schema): void {
  const found = versionOf(database);
  if (found >= version && hasChecksum && hasDamagedSchema(database))
    throw new StorageError(`the schema of ${file} is damaged`, "SQLITE_CORRUPT");
  if (found <= version) return;
  throw new RepobriefError(
    "storage_failed",
    `${file} was written by a newer version of repobrief.`,
    "Upgrade repobrief, or set REPOBRIEF_HOME to another folder.",
  );
}

/**
 * Compares the schema with its checksum, since SQLite accepts any schema that parses.
 * An id of 0 means no checksum.
 */
export function hasDamagedSchema(database: Connection): boolean {
  const stored = database.pragma("application_id");
  return stored !== 0 && stored !== schemaChecksum(database);
}

/** This formula must never change, or an older release would treat a newer database as damaged. */
export function schemaChecksum(database: Connection): number {
  const rows = database.all<{ sql: string | null }>("SELECT sql FROM sqlite_master ORDER BY name");
  return checksumOf(`${versionOf(database)}`, rows.map(({ sql }) => sql).join()) | 0;
}

export function versionOf(database: Connection): number {
  return Number(database.pragma("user_version"));
}

/** Creates the tables or migrates them forward. A database from a later release is left untouched. */
export async function upgrade(file: string, database: Connection, schema: Schema): Promise<void> {
  checkVersion(file, database, schema);
  const isShared = mayBeOnNetwork(file);
  if (isShared) leaveWriteAheadLog(database);
  if (versionOf(database) === schema.version) return;
  if (versionOf(database) === 0) {
    const mode = isShared ? "DELETE" : "WAL";
    await whenFree(database, () =>
      database.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = ${mode}`),
    );
    setSynchronous(database);
  }
  await writeTo(database, () => {
    // Another process may have got here first.
    checkVersion(file, database, schema);
    if (versionOf(database) === schema.version) return;
    for (const sql of schema.stepsFrom(versionOf(database))) database.exec(sql);
    database.exec(`PRAGMA user_version = ${schema.version}`);
    if (schema.hasChecksum) database.exec(`PRAGMA application_id = ${schemaChecksum(database)}`);
  });
}

/** The write-ahead log's index is shared memory, which does not work across machines. */
function leaveWriteAheadLog(database: Connection): void {
  try {
    withoutWaiting(database, () => database.exec("PRAGMA journal_mode = DELETE"));
    setSynchronous(database);
  } catch (error) {
    // Only a database's sole user can change the journal mode, so a later process will try again.
    if (!isBusy(error)) throw error;
  }
}

/** Returns the space of deleted rows to the file system. */
export function releaseFreePages(database: Connection): void {
  database.exec("PRAGMA incremental_vacuum");
}
