import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, messageOf, RepobriefError } from "../core/errors.js";
import { identityOf, KeptOpen } from "./kept-open.js";
import { Connection } from "./sqlite.js";
import { isCorruption, StorageError } from "./storage-error.js";

const BUSY_TIMEOUT_MS = 60_000;
const WAL_LIMIT_BYTES = 16 * 1024 * 1024;
const PAGE_BYTES = 4096;
/**
 * With a write-ahead log, `NORMAL` can lose the last commits in a power cut, but cannot corrupt.
 * A checkpoint waits for the disk, so it is left to an idle moment unless the log is at its limit.
 */
const WRITER_SETTINGS = `PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = ${WAL_LIMIT_BYTES};
                         PRAGMA wal_autocheckpoint = ${WAL_LIMIT_BYTES / PAGE_BYTES}`;

let keptOpen: KeptOpen | undefined;

/** Opens a database that `prepareDatabase` has made. */
export function openDatabase(file: string): Connection {
  return new Connection(file, { busyTimeoutMs: BUSY_TIMEOUT_MS, create: false });
}

export function withDatabase<T>(file: string, action: (database: Connection) => T): T {
  const database = openDatabase(file);
  try {
    return action(database);
  } finally {
    database.close();
  }
}

/** From now on, this thread keeps open the databases that it writes to. */
export function keepConnections(): void {
  keptOpen ??= new KeptOpen();
}

export function writeDatabase<T>(file: string, action: (database: Connection) => T): T {
  const open = (): Connection => {
    const database = openDatabase(file);
    try {
      database.exec(WRITER_SETTINGS);
    } catch (error) {
      database.close();
      throw error;
    }
    return database;
  };
  const database = keptOpen?.get(file, open) ?? open();
  try {
    return database.write(() => action(database));
  } finally {
    if (!keptOpen) database.close();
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
export function checkVersion(file: string, version: number, migrations: readonly string[]): void {
  if (version <= migrations.length) return;
  throw new RepobriefError(
    "storage_failed",
    `${file} was written by a newer version of repobrief.`,
    "Upgrade repobrief, or set REPOBRIEF_HOME to another folder.",
  );
}

export function versionOf(database: Connection): number {
  return Number(database.pragma("user_version"));
}

/** Creates the database or migrates it forward. One from a later release is left untouched. */
export function prepareDatabase(file: string, migrations: readonly string[]): void {
  createPrivateFile(file);
  const isCurrent = withDatabase(file, (database) => {
    const version = versionOf(database);
    checkVersion(file, version, migrations);
    if (version === 0) initialise(database);
    return version === migrations.length;
  });
  if (isCurrent) return;
  writeDatabase(file, (database) => {
    // Another process may have got here first.
    const version = versionOf(database);
    checkVersion(file, version, migrations);
    for (const sql of migrations.slice(version)) database.exec(sql);
    database.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}

function initialise(database: Connection): void {
  for (let waitedMs = 0; ; waitedMs += 20) {
    try {
      database.exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      // A change of journal mode does not wait for other processes, as other statements do.
      if (codeOf(error) !== "SQLITE_BUSY" || waitedMs > BUSY_TIMEOUT_MS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

/** Returns the space of deleted rows to the file system. */
export function releaseFreePages(database: Connection): void {
  database.exec("PRAGMA incremental_vacuum");
}

/** Renames the database if it is damaged, so that a new one can take its place. Gives its new name. */
export function setAsideIfCorrupt(file: string, { keepsEarlier = false } = {}): string | undefined {
  keptOpen?.close(file);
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
