import { dirname } from "node:path";
import type { SavedSelection } from "../core/choices.js";
import type { StampedRecord } from "../workspace/scan.js";
import { releaseFreePages, setAsideIfCorrupt, withDatabase, writeDatabase } from "./database.js";
import { tidyHome } from "./eviction.js";
import { IndexFolder } from "./index-folder.js";
import { eraseIssues, type IssueChange, saveIssues } from "./issues.js";
import type { Layout } from "./layout.js";
import { type LinkChange, writeLinks } from "./links.js";
import { mergeSegments } from "./postings/merging.js";
import { addSegment, type IndexedContent } from "./postings/segments.js";
import { prepare } from "./preparation.js";
import { addQuery, eraseQueries, type LoggedQuery } from "./query-log.js";
import { DATABASE_KINDS, type DatabaseKind } from "./schema.js";
import { deleteSelection, saveSelection } from "./selections.js";
import type { Connection } from "./sqlite.js";
import { addTrigrams, clearTrigrams, dropTrigrams, type TrigramContent } from "./trigrams.js";
import { keepVectors, type Shelf, saveSize, type TextVector, type VectorSize } from "./vectors/by-text.js";
import { saveNotes, type VectorNotes } from "./vectors/notes.js";
import { addVectors, type ContentVectors, type Space } from "./vectors/rows.js";

export interface Artifact {
  key: string;
  data: Uint8Array;
}

/** Which contents are needed, as changes to what the index says. */
export interface Retention {
  live: readonly string[];
  dead: readonly string[];
  reprieved: readonly string[];
  keptUntil: number;
  now: number;
}

const SNAPSHOTS_KEPT = 16;

/** Every change to a database. Each runs in the writer thread, as one transaction that is safe to repeat. */
export const WRITES = {
  prepare,

  /** Gives the new names of the databases that were damaged. */
  setAsideCorrupt: (layout: Layout): string[] =>
    DATABASE_KINDS.flatMap(
      (kind) => setAsideIfCorrupt(layout[kind], { keepsEarlier: kind === "user" }) ?? [],
    ),

  saveStats(layout: Layout, changed: readonly StampedRecord[], removed: readonly string[]): void {
    writeDatabase(layout.index, (index) => {
      for (const path of removed) index.run("DELETE FROM stat_cache WHERE path = ?", path);
      for (const { path, stamp, hash, size, encoding } of changed) {
        index.run("REPLACE INTO stat_cache VALUES (?, ?, ?, ?, ?)", path, stamp, hash, size, encoding);
      }
    });
  },

  saveSnapshot(layout: Layout, { key, data }: Artifact, now: number): void {
    writeDatabase(layout.index, (index) => {
      index.run("REPLACE INTO merkle_cache VALUES (?, ?, ?)", key, now, data);
      const newest = "SELECT rowid FROM merkle_cache ORDER BY rowid DESC LIMIT ?";
      index.run(`DELETE FROM merkle_cache WHERE rowid NOT IN (${newest})`, SNAPSHOTS_KEPT);
    });
  },

  saveArtifacts(layout: Layout, made: readonly Artifact[], used: readonly string[], now: number): void {
    writeDatabase(layout.artifacts, (artifacts) => {
      for (const { key, data } of made)
        artifacts.run("REPLACE INTO file_cache VALUES (?, ?, ?)", key, now, data);
      for (const key of used) artifacts.run("UPDATE file_cache SET used_at = ? WHERE key = ?", now, key);
    });
  },

  addContents(layout: Layout, contents: readonly IndexedContent[], keptUntil: number, now: number): void {
    writeDatabase(layout.index, (index) => {
      addSegment(index, contents, keptUntil);
      noteUpdate(index, now);
    });
  },

  dropContents(layout: Layout, keys: readonly string[]): void {
    writeDatabase(layout.index, (index) => {
      for (const key of keys) index.run("DELETE FROM contents WHERE key = ?", key);
    });
  },

  /** Records what is needed, and drops what no longer is. */
  retain(layout: Layout, { live, dead, reprieved, keptUntil, now }: Retention): void {
    writeDatabase(layout.index, (index) => {
      for (const key of live) index.run("UPDATE contents SET live = 1 WHERE key = ?", key);
      for (const key of dead) index.run("UPDATE contents SET live = 0 WHERE key = ?", key);
      for (const key of reprieved)
        index.run("UPDATE contents SET kept_until = ? WHERE key = ?", keptUntil, key);
      index.run("DELETE FROM contents WHERE NOT live AND kept_until <= ?", now);
      noteUpdate(index, now);
    });
  },

  /** One step of tidying the postings. False if there was no need. */
  mergeSegments: (layout: Layout): boolean =>
    writeDatabase(layout.index, (index) => {
      const hasMerged = mergeSegments(index);
      if (!hasMerged) releaseFreePages(index);
      return hasMerged;
    }),

  saveLinks: (layout: Layout, change: LinkChange, generation: string, version: string): string | undefined =>
    writeDatabase(layout.index, (index) => writeLinks(index, change, generation, version)),

  addTrigrams(layout: Layout, contents: readonly TrigramContent[]): void {
    writeDatabase(layout.index, (index) => addTrigrams(index, contents));
  },

  dropTrigrams(layout: Layout, keys: readonly string[]): void {
    writeDatabase(layout.index, (index) => dropTrigrams(index, keys));
  },

  clearTrigrams: (layout: Layout): void => writeDatabase(layout.index, clearTrigrams),

  addVectors(layout: Layout, space: Space, contents: readonly ContentVectors[]): void {
    writeDatabase(layout.index, (index) => addVectors(index, space, contents));
  },

  keepVectors(layout: Layout, shelf: Shelf, vectors: readonly TextVector[]): void {
    writeDatabase(layout[shelf], (database) => keepVectors(database, vectors));
  },

  saveVectorSize(layout: Layout, shelf: Shelf, embedder: string, size: VectorSize): void {
    writeDatabase(layout[shelf], (database) => saveSize(database, embedder, size));
  },

  saveVectorNotes(layout: Layout, model: string, notes: VectorNotes): void {
    writeDatabase(layout.index, (index) => saveNotes(index, model, notes));
  },

  /** Why the last run in the background failed. Undefined once a run has ended well. */
  noteFailure(layout: Layout, message: string | undefined): void {
    writeDatabase(layout.index, (index) => {
      if (message === undefined) index.run("DELETE FROM facts WHERE name = 'failure'");
      else index.run("REPLACE INTO facts VALUES ('failure', ?)", message);
    });
  },

  addMetrics(layout: Layout, amounts: Readonly<Record<string, number>>): void {
    writeDatabase(layout.user, (user) => {
      const sql =
        "INSERT INTO cache_metrics VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET total = total + excluded.total";
      for (const [name, amount] of Object.entries(amounts)) user.run(sql, layout.root, name, amount);
    });
  },

  addQuery(layout: Layout, entry: LoggedQuery, vector: Uint8Array | undefined): void {
    writeDatabase(layout.user, (user) => addQuery(user, layout.root, entry, vector));
  },

  saveIssues(layout: Layout, change: IssueChange): void {
    writeDatabase(layout.user, (user) => saveIssues(user, layout.root, change));
  },

  eraseIssues(layout: Layout): void {
    writeDatabase(layout.user, (user) => eraseIssues(user, layout.root));
  },

  saveSelection(layout: Layout, selection: SavedSelection): void {
    writeDatabase(layout.user, (user) => saveSelection(user, layout.root, selection));
  },

  deleteSelection(layout: Layout, name: string): void {
    writeDatabase(layout.user, (user) => deleteSelection(user, layout.root, name));
  },

  eraseQueries(layout: Layout): void {
    writeDatabase(layout.user, (user) => eraseQueries(user, layout.root));
    // The log still has the pages as they were.
    withDatabase(layout.user, (user) => user.exec("PRAGMA wal_checkpoint(TRUNCATE)"));
  },

  /** Deletes rows and not files, so that another process's open connection stays sound. */
  clear(layout: Layout, artifactsToo: boolean): void {
    const folder = new IndexFolder(dirname(layout.index));
    for (const name of folder.list()) folder.remove(name);
    writeDatabase(layout.index, (index) => {
      index.exec(`DELETE FROM stat_cache; DELETE FROM merkle_cache; DELETE FROM contents; DELETE FROM segments;
                  DELETE FROM postings; DELETE FROM links; DELETE FROM facts WHERE name IN ('updatedAt', 'links', 'failure')`);
      index.exec("DELETE FROM vector_spaces; DELETE FROM vector_notes");
      clearTrigrams(index);
      releaseFreePages(index);
    });
    if (!artifactsToo) return;
    writeDatabase(layout.artifacts, (artifacts) => {
      artifacts.exec("DELETE FROM file_cache; DELETE FROM text_vectors");
      releaseFreePages(artifacts);
    });
  },

  tidy: tidyHome,
};

function noteUpdate(index: Connection, now: number): void {
  index.run("REPLACE INTO facts VALUES ('updatedAt', ?)", String(now));
}

export type WriteName = keyof typeof WRITES;

const SHARED: Partial<Record<WriteName, DatabaseKind | "home">> = {
  saveArtifacts: "artifacts",
  keepVectors: "artifacts",
  tidy: "home",
  addMetrics: "user",
  addQuery: "user",
  eraseQueries: "user",
  saveIssues: "user",
  eraseIssues: "user",
  saveSelection: "user",
  deleteSelection: "user",
};

/** What a write mostly works on. */
export function databaseOf(name: WriteName): DatabaseKind | "home" {
  return SHARED[name] ?? "index";
}

export interface WriteJob {
  name: WriteName;
  values: unknown[];
}

export function applyWrite({ name, values }: WriteJob): unknown {
  return Reflect.apply(WRITES[name], undefined, values);
}
