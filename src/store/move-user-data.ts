import { existsSync } from "node:fs";
import { Run } from "../core/run.js";
import { identityOf, openDatabase, upgrade, writeTo } from "./database.js";
import { type IssueRow, mergeIssue } from "./issues.js";
import { type Layout, removeUnlessInUse } from "./layout.js";
import { SCHEMAS } from "./schema.js";
import { mergeSelection, type SelectionRow } from "./selections.js";
import type { Connection } from "./sqlite.js";
import type { SqlValue } from "./sqlite-binding.js";
import { mergeKeys } from "./workspace-keys.js";
import { withWriterLock } from "./writer-lock.js";

/** Rows of these tables are copied unchanged, unless their key already exists. */
const PLAIN_TABLES = ["context_queries", "cache_metrics", "issue_sources", "text_vectors", "vector_sizes"];

/** Whether the home has a `user.db` that belongs in the data folder. A link can make the two one file. */
export function hasDataToMove({ user, userInHome }: Layout): boolean {
  return userInHome !== user && existsSync(userInHome) && identityOf(userInHome) !== identityOf(user);
}

/**
 * Merges the rows of the home's `user.db` into the data folder's `user.db`. Copying through SQLite includes
 * the write-ahead log and works across file systems. The old rows are deleted only after the new rows are on
 * disk, and the copy is idempotent, so a kill at any point loses nothing.
 */
export async function moveUserData(layout: Layout, now: number): Promise<void> {
  await withWriterLock(`${layout.user}.lock`, new Run(), async () => {
    if (!hasDataToMove(layout)) return;
    const old = openDatabase(layout.userInHome);
    try {
      await upgrade(layout.userInHome, old, SCHEMAS.user);
      // The lock keeps out an earlier release that is still running.
      await writeTo(old, () => {
        copyDurably(old, layout.user, now);
        // Windows may refuse to delete the file. Emptying it stops rows that the user later
        // deletes from being copied again.
        for (const table of ["selections", "issues", "folders", ...PLAIN_TABLES])
          old.exec(`DELETE FROM ${table}`);
      });
    } finally {
      old.close();
    }
    for (const suffix of ["", "-wal", "-shm"]) removeUnlessInUse(layout.userInHome + suffix);
  });
}

function copyDurably(old: Connection, file: string, now: number): void {
  const user = openDatabase(file);
  try {
    user.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON");
    user.write(() => copyRows(old, user, now));
  } finally {
    user.close();
  }
}

function copyRows(old: Connection, user: Connection, now: number): void {
  const keys = mergeKeys(old, user, now);
  function* rowsOf<Row extends { workspace?: string }>(table: string): Generator<Row> {
    for (const row of old.rows<Row>(`SELECT * FROM ${table}`)) {
      const workspace = keys.get(row.workspace ?? "");
      yield workspace === undefined ? row : { ...row, workspace };
    }
  }
  for (const row of rowsOf<SelectionRow>("selections")) mergeSelection(user, row);
  for (const row of rowsOf<IssueRow>("issues")) mergeIssue(user, row);
  for (const table of PLAIN_TABLES)
    for (const row of rowsOf(table)) {
      const values: SqlValue[] = Object.values(row);
      user.run(`INSERT OR IGNORE INTO ${table} VALUES (${values.map(() => "?")})`, ...values);
    }
}
