import { accessSync, constants, existsSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { DamagedIndexError } from "../core/blocks.js";
import { codeOf } from "../core/errors.js";
import { orErrorCode } from "../workspace/file-bytes.js";
import { hasDamagedSchema, identityOf, versionOf, withDatabase } from "./database.js";
import { IndexFolder } from "./index-folder.js";
import type { DatabaseKind } from "./schema.js";
import type { Connection } from "./sqlite.js";
import { DataFolderError, isCorruption } from "./storage-error.js";
import type { Store } from "./store.js";

/**
 * Removes the damaged files behind an error, so that the next attempt rebuilds them. Returns a warning for
 * the user, or undefined if the error has another cause or no damage is found.
 */
export function repair({ layout }: Store, error: unknown): string | undefined {
  if (error instanceof DamagedIndexError) {
    const folder = new IndexFolder(layout.index);
    try {
      folder.removeDamaged();
    } finally {
      folder.close();
    }
    return `${error.message} What it held is made again.`;
  }
  const { artifacts, user, userInHome } = layout;
  const derived =
    mayBeDamage(error) && !(error instanceof DataFolderError)
      ? setAsideIfDamaged(artifacts, "artifacts")
      : [];
  const saved = (isCorruption(error) ? [...new Set([user, userInHome])] : []).flatMap((file) =>
    setAsideIfDamaged(file, "user"),
  );
  const files = [...derived, ...saved];
  if (files.length === 0) return undefined;
  const loss =
    saved.length > 0
      ? " It had the saved selections, the issues, the query log and the vectors of remote models."
      : "";
  return `A damaged database was set aside as ${files.join(" and ")}, and made anew.${loss}`;
}

/** Damage to a header or to the text of a table's definition shows as an ordinary error. */
function mayBeDamage(error: unknown): boolean {
  return (
    isCorruption(error) || /^SQLITE_(ERROR|READONLY$|CONSTRAINT|MISMATCH|TOOBIG)/.test(codeOf(error) ?? "")
  );
}

/** Whether `artifacts.db` is intact and, if its file is writable, accepts a write. */
function isIntactCache(database: Connection, file: string): boolean {
  if (hasDamagedSchema(database) || database.pragma("integrity_check") !== "ok") return false;
  if (isWritable(file) && isWritable(dirname(file)))
    database.write(() => database.exec(`PRAGMA user_version = ${versionOf(database)}`));
  return true;
}

function isWritable(path: string): boolean {
  return orErrorCode(() => accessSync(path, constants.W_OK) ?? "") === "";
}

/** Renames a damaged database so that a new one can be created. Returns the new name, or an empty list. */
function setAsideIfDamaged(file: string, kind: DatabaseKind): string[] {
  const isSaved = kind === "user";
  const isIntact = (database: Connection): boolean =>
    isSaved ? database.pragma("quick_check") === "ok" : isIntactCache(database, file);
  const identity = identityOf(file);
  try {
    if (!identity || withDatabase(file, isIntact)) return [];
  } catch (error) {
    if (!(isSaved ? isCorruption(error) : mayBeDamage(error))) throw error;
  }
  // Another process has replaced the damaged file in the meantime.
  if (identityOf(file) !== identity) return [];
  let aside = `${file}.corrupt`;
  for (let count = 2; isSaved && existsSync(aside); count++) aside = `${file}.corrupt-${count}`;
  // The log holds the last commits. It is moved first, or SQLite would apply it to the new database.
  for (const log of ["-wal", "-journal"]) {
    rmSync(aside + log, { force: true });
    if (existsSync(file + log)) renameSync(file + log, aside + log);
  }
  rmSync(`${file}-shm`, { force: true });
  renameSync(file, aside);
  return [aside];
}
