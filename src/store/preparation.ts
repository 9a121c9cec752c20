import { existsSync } from "node:fs";
import { codeOf } from "../core/errors.js";
import { checkVersion, prepareDatabase, versionOf, withDatabase, writeDatabase } from "./database.js";
import type { Layout } from "./layout.js";
import { DATABASE_KINDS, MIGRATIONS } from "./schema.js";

/** Makes or migrates the databases. `textVersion` names the code that detects encodings, whose findings the stat cache and snapshots hold. */
export function prepare(layout: Layout, textVersion: string): void {
  // None is changed if any is to be refused.
  for (const kind of DATABASE_KINDS) checkVersion(layout[kind], versionAt(layout[kind]), MIGRATIONS[kind]);
  for (const kind of DATABASE_KINDS) prepareDatabase(layout[kind], MIGRATIONS[kind]);
  // Looking first keeps a request that changes nothing from waiting for another process's write.
  if (hasVersion(layout, textVersion)) return;
  writeDatabase(layout.index, (index) => {
    index.exec("DELETE FROM stat_cache; DELETE FROM merkle_cache");
    index.run("REPLACE INTO facts VALUES ('root', ?), ('textVersion', ?)", layout.root, textVersion);
  });
}

/** Whether `prepare` would do nothing. It writes nothing, so any thread may ask. */
export function isPrepared(layout: Layout, textVersion: string): boolean {
  try {
    return (
      DATABASE_KINDS.every((kind) => versionAt(layout[kind]) === MIGRATIONS[kind].length) &&
      hasVersion(layout, textVersion)
    );
  } catch (error) {
    // `prepare` meets the same fault, and reports it.
    if (codeOf(error) === undefined) throw error;
    return false;
  }
}

function versionAt(file: string): number {
  return existsSync(file) ? withDatabase(file, versionOf) : 0;
}

function hasVersion(layout: Layout, textVersion: string): boolean {
  const sql = "SELECT 1 FROM facts WHERE name = 'textVersion' AND value = ?";
  return withDatabase(layout.index, (index) => index.get(sql, textVersion)) !== undefined;
}
