import { statSync } from "node:fs";
import { HOUR_MS } from "../core/clock.js";
import { sum } from "../core/collections.js";
import { isMissingFile } from "../core/errors.js";
import { documentKey } from "../snapshot/documents.js";
import { releaseFreePages, writeTo } from "./database.js";
import { IndexFolder } from "./index-folder.js";
import { listIndexFolders, removeUnlessInUse, SEARCH_SEGMENTS } from "./layout.js";
import { Notes } from "./notes.js";
import type { Connection } from "./sqlite.js";
import { isStorageFailure } from "./storage-error.js";
import { evictVectors } from "./text-vectors.js";

/** Evicting a little more than necessary saves the next few requests from evicting again. */
const TARGET_SHARE = 0.9;

/** Removes the indexes of folders that are gone, then evicts unused artifacts down to the cap. */
export async function tidyHome(home: string, artifacts: Connection, maxBytes: number): Promise<void> {
  for (const path of listIndexFolders(home)) {
    const root = peek(path, (folder) => {
      const notes = new Notes(folder);
      folder.removeDrafts(Date.now() - HOUR_MS);
      notes.takeOverDatabase();
      return notes.root();
    });
    if (root !== undefined && isGone(root)) removeUnlessInUse(path);
  }
  const indexes = listIndexFolders(home);
  // Pages are counted because the file's size lags behind its write-ahead log.
  const pages = Number(artifacts.pragma("page_count")) - Number(artifacts.pragma("freelist_count"));
  const bytes =
    pages * Number(artifacts.pragma("page_size")) +
    sum(indexes, (path) => peek(path, ({ bytes }) => bytes) ?? 0);
  if (bytes <= maxBytes) return;
  const excessBytes = bytes - maxBytes * TARGET_SHARE;
  // Choosing takes seconds in a large home, so it is done without the write lock.
  const unused = leastUsed(artifacts, indexes, excessBytes);
  await writeTo(artifacts, () => {
    for (const key of unused.keys) artifacts.run("DELETE FROM file_cache WHERE key = ?", key);
    // Vectors are evicted last because they can be slow to compute. An index keeps
    // its own copy of those it uses.
    if (unused.bytes < excessBytes) evictVectors(artifacts, excessBytes - unused.bytes);
    releaseFreePages(artifacts);
  });
}

function leastUsed(
  artifacts: Connection,
  indexes: readonly string[],
  excessBytes: number,
): { keys: string[]; bytes: number } {
  // The key of an outline and that of its document both start with the content's hash.
  const inUse = new Set<number>();
  for (const path of indexes) {
    peek(path, (folder) => {
      for (const name of folder.list(`${SEARCH_SEGMENTS}-`)) {
        const keys = folder.open(name)?.int32("keys") ?? [];
        for (let at = 0; at < keys.length; at += 2) inUse.add(keys[at] as number);
      }
    });
  }
  const unused = { keys: [] as string[], bytes: 0 };
  // Damage can change a key's type.
  const sql = `SELECT key, length(data) + 2 * length(key) AS bytes FROM file_cache
               WHERE typeof(key) = 'text' ORDER BY used_at`;
  for (const { key, bytes } of artifacts.all<{ key: string; bytes: number }>(sql)) {
    if (unused.bytes >= excessBytes) break;
    if (inUse.has(documentKey(key, undefined)[0])) continue;
    unused.keys.push(key);
    unused.bytes += bytes;
  }
  return unused;
}

/**
 * Reads another workspace's index. Storage errors are ignored here, and reported when
 * that workspace is next used.
 */
function peek<T>(path: string, read: (folder: IndexFolder) => T): T | undefined {
  const folder = new IndexFolder(path);
  try {
    return read(folder);
  } catch (error) {
    if (isStorageFailure(error)) return undefined;
    throw error;
  } finally {
    folder.close();
  }
}

/** A folder that is merely unreachable does not count as deleted. */
function isGone(folder: string): boolean {
  try {
    return !statSync(folder).isDirectory();
  } catch (error) {
    return isMissingFile(error);
  }
}
