import { randomUUID } from "node:crypto";
import { FileLinks, type LinkIdentity } from "../graph/file-links.js";
import type { Connection } from "./sqlite.js";

export interface LinkChange {
  relinked: readonly (LinkIdentity & { data: Uint32Array })[];
  removed: readonly number[];
  /** Whether `relinked` takes the place of all that is stored. */
  isFromScratch: boolean;
}

const ROWS_A_READ = 2000;

/** Changes with every write. It starts with the version of the code that made the links. */
export function linkGeneration(index: Connection): string {
  return index.get<{ value: string }>("SELECT value FROM facts WHERE name = 'links'")?.value ?? "";
}

/** The next few after an id. None are left when it gives none. */
export function readLinks(index: Connection, lastId: number): FileLinks[] {
  const sql = `SELECT * FROM links WHERE id > ? ORDER BY id LIMIT ${ROWS_A_READ}`;
  const rows = index.all<LinkIdentity & { data: Uint8Array }>(sql, lastId);
  // One buffer for all, since each costs more memory than most files' links do.
  const slab = new Uint8Array(rows.reduce((total, { data }) => total + data.length, 0));
  let start = 0;
  return rows.map((row) => {
    slab.set(row.data, start);
    start += row.data.length;
    return new FileLinks(row, new Uint32Array(slab.buffer, start - row.data.length, row.data.length / 4));
  });
}

/** Gives the new generation. Does nothing if another process has written since `generation` was read. */
export function writeLinks(
  index: Connection,
  change: LinkChange,
  generation: string,
  version: string,
): string | undefined {
  if (linkGeneration(index) !== generation) return undefined;
  if (change.isFromScratch) index.exec("DELETE FROM links");
  for (const id of change.removed) index.run("DELETE FROM links WHERE id = ?", id);
  for (const { id, path, key, surface, data } of change.relinked) {
    const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    index.run("REPLACE INTO links VALUES (?, ?, ?, ?, ?)", id, path, key, surface, bytes);
  }
  const next = `${version} ${randomUUID()}`;
  index.run("REPLACE INTO facts VALUES ('links', ?)", next);
  return next;
}
