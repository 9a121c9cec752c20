import { DamagedIndexError } from "../core/blocks.js";
import { codeOf } from "../core/errors.js";

/** A failure of our own storage. `code` is SQLite's or the operating system's. */
export class StorageError extends Error {
  constructor(
    message: string,
    readonly code: string | undefined,
  ) {
    super(message);
  }
}

/** A failure of the data folder. The home folder may still work. */
export class DataFolderError extends StorageError {}

export function isStorageFailure(error: unknown): boolean {
  return (
    error instanceof StorageError ||
    error instanceof DamagedIndexError ||
    (codeOf(error)?.startsWith("SQLITE_") ?? false)
  );
}

export function isCorruption(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? "");
}
