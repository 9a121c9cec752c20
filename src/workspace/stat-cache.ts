import { randomUUID } from "node:crypto";
import { packHashes, unpackHashes } from "./column-cache.js";
import type { StoredRules } from "./ignore/rules.js";
import { packRecords, type RecordColumns, recordsIn } from "./record-columns.js";
import type { Stamp } from "./stamps.js";
import type { Entries } from "./working-tree.js";

/** A scan as it is stored, for the next process to start from. */
export interface StatCache extends Omit<Entries, "records" | "folders">, RecordColumns {
  /** Differs for every write. */
  id: string;
  /** Absent if the next process must apply the rules again. */
  rules?: StoredRules;
  paths: string[];
  folderPaths: string[];
  folderEntries: string[];
  folderStamps: Float64Array;
  /** The Merkle hashes of those folders for which one is known. */
  hashedFolders: string[];
  folderHashes: Uint8Array;
}

export type StoredHashes = Pick<StatCache, "hashedFolders" | "folderHashes">;

const STAMP_FIELDS = 3;

export function packScan(
  { records, folders, ...lists }: Entries,
  rules: StoredRules | undefined,
  folderHashes: ReadonlyMap<string, string>,
): StatCache {
  return {
    ...lists,
    id: randomUUID(),
    rules,
    paths: records.map(({ path }) => path),
    ...packRecords(records),
    folderPaths: folders.map(({ path }) => path),
    folderEntries: folders.map(({ entries }) => entries),
    folderStamps: packStamps(folders.map(({ stamp }) => stamp)),
    hashedFolders: [...folderHashes.keys()],
    folderHashes: packHashes([...folderHashes.values()]),
  };
}

export function unpackEntries(stored: StatCache): Entries {
  const { folderEntries, folderStamps } = stored;
  const records = recordsIn(stored, stored.paths);
  const folders = stored.folderPaths.map((path, row) => ({
    path,
    entries: folderEntries[row] as string,
    stamp: {
      mtimeMs: folderStamps[row * STAMP_FIELDS] as number,
      ctimeMs: folderStamps[row * STAMP_FIELDS + 1] as number,
      ino: folderStamps[row * STAMP_FIELDS + 2] as number,
    },
  }));
  const { skipped, links, failed, hidden, broughtBack, hardLinked } = stored;
  return { records, folders, skipped, links, failed, hidden, broughtBack, hardLinked };
}

export function unpackFolderHashes({ hashedFolders, folderHashes }: StoredHashes): Map<string, string> {
  const [hashAt, hashes] = [unpackHashes(folderHashes), new Map<string, string>()];
  hashedFolders.forEach((folder, row) => {
    hashes.set(folder, hashAt(row));
  });
  return hashes;
}

function packStamps(stamps: readonly Stamp[]): Float64Array {
  const column = new Float64Array(stamps.length * STAMP_FIELDS);
  stamps.forEach(({ mtimeMs, ctimeMs, ino }, row) => {
    column[row * STAMP_FIELDS] = mtimeMs;
    column[row * STAMP_FIELDS + 1] = ctimeMs;
    column[row * STAMP_FIELDS + 2] = ino;
  });
  return column;
}
