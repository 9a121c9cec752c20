import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../core/collections.js";
import { codeOf } from "../core/errors.js";
import { sha256 } from "../core/sha256.js";
import type { DatabaseKind } from "./schema.js";

/** Where one workspace's data lies under the home folder and the data folder. */
export interface Layout extends Record<DatabaseKind, string> {
  home: string;
  root: string;
  /** Where release 1.0.0 kept `user.db`. It differs from `user` unless the home is the data folder too. */
  userInHome: string;
  /** The folder of the workspace's block files. */
  index: string;
  lock: string;
  /** Held while embedding, which can take hours and must not hold up indexing. */
  vectorLock: string;
  /** Held by the process that completes the index in the background, so that only one process does. */
  backgroundLock: string;
  /** Where a watcher writes a file to learn that all earlier events have arrived. */
  cookies: string;
}

/** The file name prefix of the segments that hold postings. */
export const SEARCH_SEGMENTS = "search";

export function layoutOf(home: string, root: string, dataFolder = home): Layout {
  const index = join(home, "indexes", sha256(root).slice(0, 24));
  return {
    home,
    root,
    index,
    artifacts: join(home, "artifacts.db"),
    user: join(dataFolder, "user.db"),
    userInHome: join(home, "user.db"),
    lock: join(index, "writer.lock"),
    vectorLock: join(index, "vectors.lock"),
    backgroundLock: join(index, "background.lock"),
    cookies: join(index, "cookies"),
  };
}

/** Lists the index folders of all workspaces. */
export function listIndexFolders(home: string): string[] {
  const folder = join(home, "indexes");
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}

/** Returns the size of a database, including its write-ahead log. */
export function bytesOnDisk(database: string): number {
  return sum([database, `${database}-wal`], (file) => statSync(file, { throwIfNoEntry: false })?.size ?? 0);
}

/** Windows cannot delete a file that a process has open. Such a file is left for a later clean-up. */
export function removeUnlessInUse(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch (error) {
    if (codeOf(error) !== "EBUSY" && codeOf(error) !== "EPERM") throw error;
  }
}
