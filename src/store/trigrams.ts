import { type Contents, Mirror, type MirroredRow } from "./mirror.js";
import type { Connection } from "./sqlite.js";

export interface TrigramContent {
  key: string;
  text: string;
}

/** The contents that have a row. */
export type TrigramRows = Mirror<MirroredRow, Contents<MirroredRow>>;

/** Printable ASCII and letters without case. SQLite folds other letters by an older Unicode than ours. */
const RELIABLE_RUN = /[\t -~\p{Lo}]{3,}/gu;
/** More would cost time and rule out next to nothing. */
const MAX_TRIGRAMS = 64;

/** The FTS5 query for the contents that may hold all the literals. Undefined if it would rule out none. */
export function trigramQuery(literals: readonly string[]): string | undefined {
  const trigrams = new Set<string>();
  for (const run of literals.flatMap((literal) => literal.match(RELIABLE_RUN) ?? [])) {
    const characters = [...run.toLowerCase()];
    for (let end = 3; end <= characters.length && trigrams.size < MAX_TRIGRAMS; end++)
      trigrams.add(characters.slice(end - 3, end).join(""));
  }
  if (trigrams.size === 0) return undefined;
  // One string for each, since a longer one is a phrase, which an index without positions refuses.
  return Array.from(trigrams, (trigram) => `"${trigram.replaceAll('"', '""')}"`).join(" AND ");
}

export function createTrigramRows(): TrigramRows {
  return new Mirror({ table: "trigram_contents", columns: [] }, () => ({ add: (): void => undefined }));
}

/** By slot, 1 for the contents that match. Call it inside the read that brought `rows` up to date. */
export function matchTrigrams(index: Connection, { slots }: TrigramRows, query: string): Uint8Array {
  const matches = new Uint8Array(slots.end);
  for (const { id } of index.all<{ id: number }>(
    "SELECT rowid AS id FROM trigrams WHERE trigrams MATCH ?",
    query,
  ))
    matches[slots.byId[id] ?? 0] = 1;
  return matches;
}

export function dropTrigrams(index: Connection, keys: readonly string[]): void {
  for (const id of keys.flatMap((key) => idOf(index, key) ?? [])) {
    index.run("DELETE FROM trigram_contents WHERE id = ?", id);
    index.run("DELETE FROM trigrams WHERE rowid = CAST(? AS INTEGER)", id);
  }
}

export function addTrigrams(index: Connection, contents: readonly TrigramContent[]): void {
  for (const { key, text } of contents) {
    // Another process may have got here first.
    if (idOf(index, key) !== undefined) continue;
    const id = index.run("INSERT INTO trigram_contents (key) VALUES (?)", key);
    index.run("INSERT INTO trigrams (rowid, text) VALUES (CAST(? AS INTEGER), ?)", id, text);
  }
}

export function clearTrigrams(index: Connection): void {
  index.exec("DELETE FROM trigram_contents; INSERT INTO trigrams (trigrams) VALUES ('delete-all')");
}

function idOf(index: Connection, key: string): number | undefined {
  return index.get<{ id: number }>("SELECT id FROM trigram_contents WHERE key = ?", key)?.id;
}
