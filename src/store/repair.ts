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
 * Gets rid of the damage that an error tells of, so that the next attempt makes it anew. Gives a warning that
 * says so, or undefined if the error is of another kind or no damage is found.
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

/** Whether `artifacts.db` is whole, and takes a write where its file does. */
function isSoundCache(database: Connection, file: string): boolean {
  if (hasDamagedSchema(database) || database.pragma("integrity_check") !== "ok") return false;
  if (isWritable(file) && isWritable(dirname(file)))
    database.write(() => database.exec(`PRAGMA user_version = ${versionOf(database)}`));
  return true;
}

function isWritable(path: string): boolean {
  return orErrorCode(() => accessSync(path, constants.W_OK) ?? "") === "";
}

/** Renames a database that is damaged, so that a new one can take its place. Gives its new name, or none. */
function setAsideIfDamaged(file: string, kind: DatabaseKind): string[] {
  const isSaved = kind === "user";
  const isSound = (database: Connection): boolean =>
    isSaved ? database.pragma("quick_check") === "ok" : isSoundCache(database, file);
  const identity = identityOf(file);
  try {
    if (!identity || withDatabase(file, isSound)) return [];
  } catch (error) {
    if (!(isSaved ? isCorruption(error) : mayBeDamage(error))) throw error;
  }
  // Another process has put a sound one there meanwhile.
  if (identityOf(file) !== identity) return [];
  let aside = `${file}.corrupt`;
  for (let count = 2; isSaved && existsSync(aside); count++) aside = `${file}.corrupt-${count}`;
  // The log has the last commits. It goes first, or it would be taken for the new database's.
  for (const log of ["-wal", "-journal"]) {
    rmSync(aside + log, { force: true });
    if (existsSync(file + log)) renameSync(file + log, aside + log);
  }
  rmSync(`${file}-shm`, { force: true });
  renameSync(file, aside);
  return [aside];
}
