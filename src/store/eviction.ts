import { rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { sum } from "../core/collections.js";
import { codeOf, isMissingFile } from "../core/errors.js";
import { releaseFreePages, withDatabase, writeDatabase } from "./database.js";
import { bytesOnDisk, type Layout, listIndexes } from "./layout.js";
import type { Connection } from "./sqlite.js";
import { evictVectors } from "./vectors/by-text.js";

/** Evicting a little more than is needed spares the next few requests from doing it again. */
const TARGET_SHARE = 0.9;

/** Removes the indexes of folders that are gone, then evicts unused artifacts down to the cap. */
export function tidyHome(layout: Layout, maxBytes: number): void {
  for (const index of listIndexes(layout.home)) {
    const root = peek(index, (database) =>
      database.get<{ value: string }>("SELECT value FROM facts WHERE name = 'root'"),
    )?.value;
    if (root !== undefined && isGone(root)) removeUnlessInUse(dirname(index));
  }

  const indexes = listIndexes(layout.home);
  const bytes = writeDatabase(layout.artifacts, (artifacts) => {
    releaseFreePages(artifacts);
    // The file's own size lags behind its log.
    return (
      Number(artifacts.pragma("page_count")) * Number(artifacts.pragma("page_size")) +
      sum(indexes, bytesOnDisk)
    );
  });
  if (bytes <= maxBytes) return;
  const excessBytes = bytes - maxBytes * TARGET_SHARE;
  // Choosing takes seconds in a large home, so it is done without the write lock.
  const unused = withDatabase(layout.artifacts, (artifacts) => leastUsed(artifacts, indexes, excessBytes));
  writeDatabase(layout.artifacts, (artifacts) => {
    for (const key of unused.keys) artifacts.run("DELETE FROM file_cache WHERE key = ?", key);
    // Last, as some took a transformer to make. An index has its own copy of those that it uses.
    if (unused.bytes < excessBytes) evictVectors(artifacts, excessBytes - unused.bytes);
    releaseFreePages(artifacts);
  });
}

function leastUsed(
  artifacts: Connection,
  indexes: readonly string[],
  excessBytes: number,
): { keys: string[]; bytes: number } {
  const inUse = new Set<string>();
  for (const index of indexes) {
    const rows = peek(index, (database) => database.all<{ key: string }>("SELECT key FROM contents"));
    // A content's key is its outline's, and one more word.
    for (const { key } of rows ?? []) inUse.add(key.slice(0, key.lastIndexOf(" ")));
  }
  const unused = { keys: [] as string[], bytes: 0 };
  const sql = "SELECT key, length(data) + 2 * length(key) AS bytes FROM file_cache ORDER BY used_at";
  for (const { key, bytes } of artifacts.all<{ key: string; bytes: number }>(sql)) {
    if (unused.bytes >= excessBytes) break;
    if (inUse.has(key)) continue;
    unused.keys.push(key);
    unused.bytes += bytes;
  }
  return unused;
}

/** Another workspace's index may be half made or damaged. That is reported when it is next used. */
function peek<T>(index: string, read: (database: Connection) => T): T | undefined {
  try {
    return withDatabase(index, read);
  } catch (error) {
    if (codeOf(error)?.startsWith("SQLITE_")) return undefined;
    throw error;
  }
}

/** Windows deletes no file that a process has open. A later tidying will. */
function removeUnlessInUse(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    if (codeOf(error) !== "EBUSY" && codeOf(error) !== "EPERM") throw error;
  }
}

/** A folder that we merely cannot reach is not gone. */
function isGone(folder: string): boolean {
  try {
    return !statSync(folder).isDirectory();
  } catch (error) {
    return isMissingFile(error);
  }
}
