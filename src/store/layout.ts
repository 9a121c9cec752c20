import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../core/collections.js";
import { sha256 } from "../core/sha256.js";
import type { DatabaseKind } from "./schema.js";

/** Where one workspace's data lies under the home folder. */
export interface Layout extends Record<DatabaseKind, string> {
  home: string;
  root: string;
  lock: string;
  /** Held while embedding, which can take hours and must not hold up indexing. */
  vectorLock: string;
  /** Held by whoever finishes the index in the background, so that only one does. */
  backgroundLock: string;
  /** Where a watcher writes a file to learn that all earlier events have arrived. */
  cookies: string;
}

export function layoutOf(home: string, root: string): Layout {
  const folder = join(home, "indexes", sha256(root).slice(0, 24));
  return {
    home,
    root,
    artifacts: join(home, "artifacts.db"),
    user: join(home, "user.db"),
    index: join(folder, "index.db"),
    lock: join(folder, "writer.lock"),
    vectorLock: join(folder, "vectors.lock"),
    backgroundLock: join(folder, "background.lock"),
    cookies: join(folder, "cookies"),
  };
}

/** The index of every workspace. */
export function listIndexes(home: string): string[] {
  const folder = join(home, "indexes");
  return readdirSync(folder)
    .map((name) => join(folder, name, "index.db"))
    .filter((file) => existsSync(file));
}

/** With its write-ahead log. */
export function bytesOnDisk(database: string): number {
  return sum([database, `${database}-wal`], (file) => statSync(file, { throwIfNoEntry: false })?.size ?? 0);
}
