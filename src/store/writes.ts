import { releaseFreePages } from "./database.js";
import { eraseIssues, saveIssues } from "./issues.js";
import { addQuery, eraseQueries } from "./query-log.js";
import { checksumOf } from "./row-checks.js";
import { deleteSelection, saveSelection } from "./selections.js";
import type { Connection } from "./sqlite.js";

export interface Artifact {
  key: string;
  data: Uint8Array;
}

/** The operations that modify `user.db`. Each runs as one transaction for one workspace. */
export const USER_WRITES = {
  addQuery,
  eraseQueries,
  saveIssues,
  eraseIssues,
  saveSelection,
  deleteSelection,
  addMetrics(user: Connection, workspace: string, amounts: Readonly<Record<string, number>>): void {
    const sql =
      "INSERT INTO cache_metrics VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET total = total + excluded.total";
    for (const [name, amount] of Object.entries(amounts))
      if (amount !== 0) user.run(sql, workspace, name, amount);
  },
};

export function saveArtifacts(
  artifacts: Connection,
  made: readonly Artifact[],
  used: readonly string[],
  now: number,
): void {
  for (const { key, data } of made)
    artifacts.run("REPLACE INTO file_cache VALUES (?, ?, ?, ?)", key, now, checksumOf(key, data), data);
  for (const key of used) artifacts.run("UPDATE file_cache SET used_at = ? WHERE key = ?", now, key);
}

/** Deletes the rows and not the file, so that other processes' open connections stay valid. */
export function clearArtifacts(artifacts: Connection): void {
  artifacts.exec("DELETE FROM file_cache; DELETE FROM text_vectors");
  releaseFreePages(artifacts);
}
