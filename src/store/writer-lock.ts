import { truncateSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { getOrCreate } from "../core/collections.js";
import { codeOf } from "../core/errors.js";
import { Mutex } from "../core/mutex.js";
import type { Run } from "../core/run.js";
import { createPrivateFile } from "./database.js";
import { Connection } from "./sqlite.js";
import { isCorruption } from "./storage-error.js";

const POLL_MS = 25;

const mutexes = new Map<string, Mutex>();

/**
 * Runs `action` while no other request, in any process, holds this lock. The lock is an open
 * transaction on an empty database, so the operating system ends it when its holder dies.
 */
export async function withWriterLock<T>(file: string, run: Run, action: () => Promise<T>): Promise<T> {
  // Within one process there is no need to poll.
  const mutex = getOrCreate(mutexes, file, () => new Mutex());
  if (mutex.isTaken) run.progress("waiting", 0, 1);
  try {
    return await mutex.take(run.signal, () => holding(file, run, action));
  } finally {
    if (!mutex.isTaken) mutexes.delete(file);
  }
}

async function holding<T>(file: string, run: Run, action: () => Promise<T>): Promise<T> {
  createPrivateFile(file);
  const lock = new Connection(file, { busyTimeoutMs: 0, create: true });
  try {
    while (!tryToLock(lock, file)) {
      run.progress("waiting", 0, 1);
      await setTimeout(POLL_MS);
      run.signal?.throwIfAborted();
    }
    return await action();
  } finally {
    lock.close();
  }
}

/** Like `withWriterLock`, but returns undefined at once if the lock is held. */
export async function withFreeLock<T>(file: string, action: () => Promise<T>): Promise<T | undefined> {
  createPrivateFile(file);
  const lock = new Connection(file, { busyTimeoutMs: 0, create: true });
  try {
    return tryToLock(lock, file) ? await action() : undefined;
  } finally {
    lock.close();
  }
}

function tryToLock(lock: Connection, file: string): boolean {
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    // Truncating is safe: the file holds no data, and no process can hold a lock on a damaged file.
    if (isCorruption(error)) truncateSync(file);
    else if (codeOf(error) !== "SQLITE_BUSY") throw error;
    return false;
  }
}
