import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { codeOf, isMissingFile, messageOf, RepobriefError } from "../core/errors.js";
import type { Schema } from "./schema.js";
import { Connection } from "./sqlite.js";
import { isCorruption, StorageError } from "./storage-error.js";

const BUSY_TIMEOUT_MS = 60_000;
const WAL_LIMIT_BYTES = 16 * 1024 * 1024;
const RETRY_MS = 5;

/** With a write-ahead log, `NORMAL` can lose the last commits in a power cut, but cannot corrupt. */
const SETTINGS = `PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = ${WAL_LIMIT_BYTES};
  PRAGMA wal_autocheckpoint = ${WAL_LIMIT_BYTES / 4096}`;

export function openDatabase(file: string): Connection {
  const database = new Connection(file, { busyTimeoutMs: BUSY_TIMEOUT_MS, create: false });
  try {
    database.exec(SETTINGS);
  } catch (error) {
    database.close();
    throw error;
  }
  return database;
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
export function writeTo(database: Connection, action: () => void): Promise<void> {
  return whenFree(database, () => database.write(action));
}

/** Waits for another process's write without holding up this thread, as SQLite's own waiting would. */
async function whenFree(database: Connection, action: () => void): Promise<void> {
  for (const deadline = performance.now() + BUSY_TIMEOUT_MS; ; await setTimeout(RETRY_MS)) {
    database.exec("PRAGMA busy_timeout = 0");
    try {
      return action();
    } catch (error) {
      if (!codeOf(error)?.startsWith("SQLITE_BUSY") || performance.now() > deadline) throw error;
    } finally {
      database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    }
  }
}

/** Tells one file from another that has taken its name. While a file is open, no other can have its inode. */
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
    // Closing any descriptor of a file drops this process's locks on it, so never open one that is in use.
    if (!existsSync(file)) closeSync(openSync(file, "a", 0o600));
  } catch (error) {
    throw new StorageError(messageOf(error), codeOf(error));
  }
}

/** Throws if a later release wrote it. */
export function checkVersion(file: string, database: Connection, { version }: Schema): void {
  if (versionOf(database) <= version) return;
  throw new RepobriefError(
    "storage_failed",
    `${file} was written by a newer version of repobrief.`,
    "Upgrade repobrief, or set REPOBRIEF_HOME to another folder.",
  );
}

export function versionOf(database: Connection): number {
  return Number(database.pragma("user_version"));
}

/** Creates the tables or migrates them forward. A database from a later release is left untouched. */
export async function upgrade(file: string, database: Connection, schema: Schema): Promise<void> {
  if (versionOf(database) === schema.version) return;
  if (versionOf(database) === 0)
    await whenFree(database, () =>
      database.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL"),
    );
  await writeTo(database, () => {
    // Another process may have got here first.
    checkVersion(file, database, schema);
    if (versionOf(database) === schema.version) return;
    for (const sql of schema.stepsFrom(versionOf(database))) database.exec(sql);
    database.exec(`PRAGMA user_version = ${schema.version}`);
  });
}

/** Returns the space of deleted rows to the file system. */
export function releaseFreePages(database: Connection): void {
  database.exec("PRAGMA incremental_vacuum");
}

/** Renames the database if it is damaged, so that a new one can take its place. Gives its new name. */
export function setAsideIfCorrupt(file: string, { keepsEarlier = false } = {}): string | undefined {
  const identity = identityOf(file);
  try {
    if (!identity || withDatabase(file, (database) => database.pragma("quick_check")) === "ok")
      return undefined;
  } catch (error) {
    if (!isCorruption(error)) throw error;
  }
  // Another process has put a sound one there meanwhile.
  if (identityOf(file) !== identity) return undefined;
  let aside = `${file}.corrupt`;
  for (let count = 2; keepsEarlier && existsSync(aside); count++) aside = `${file}.corrupt-${count}`;
  // The log has the last commits. It goes first, or it would be taken for the new database's.
  rmSync(`${aside}-wal`, { force: true });
  if (existsSync(`${file}-wal`)) renameSync(`${file}-wal`, `${aside}-wal`);
  rmSync(`${file}-shm`, { force: true });
  renameSync(file, aside);
  return aside;
}
