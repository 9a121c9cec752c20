import type { Clock } from "../core/clock.js";
import type { TermQuery } from "../core/corpus.js";
import { codeOf, messageOf, RepobriefError } from "../core/errors.js";
import { packageFile } from "../core/package-files.js";
import { Thread } from "../core/thread.js";
import type { Snapshot, SnapshotCache } from "../workspace/git/snapshot.js";
import type { StampedRecord } from "../workspace/working-tree.js";
import { openDatabase } from "./database.js";
import type { Layout } from "./layout.js";
import { readLinks, type StoredLinks } from "./links.js";
import { packJson, unpackJson } from "./packed-json.js";
import type { ContentMatches } from "./postings/scoring.js";
import { type Searched, searchContents } from "./postings/search.js";
import { countQueries, type LoggedQuery, readQueries } from "./query-log.js";
import type { Connection } from "./sqlite.js";
import { StorageError } from "./storage-error.js";
import { matchTrigrams, readTrigramRows, type TrigramMatch, type TrigramRows } from "./trigrams.js";
import { readKept, readSize, type Shelf, type VectorSize } from "./vectors/by-text.js";
import type { Vectors } from "./vectors/codec.js";
import { readNotes, type VectorNotes } from "./vectors/notes.js";
import { readVectors } from "./vectors/rows.js";
import type { VectorRow, VectorTable } from "./vectors/table.js";
import type { WRITES, WriteJob, WriteName } from "./writes.js";

export type Writer = Thread<WriteJob, unknown>;

export function createWriter(): Writer {
  return new Thread(packageFile("dist/store/writer-thread.js"));
}

export interface ContentState {
  live: number;
  keptUntil: number;
  problem: string | null;
  chunks: number;
}

type WriteValues<Name extends WriteName> = (typeof WRITES)[Name] extends (
  layout: Layout,
  ...values: infer V
) => unknown
  ? V
  : never;

/** One request's access to what is stored for a workspace. It reads here, and writes in the writer thread. */
export class Store {
  #index: Connection | undefined;
  #artifacts: Connection | undefined;
  #user: Connection | undefined;

  constructor(
    readonly layout: Layout,
    readonly clock: Clock,
    private readonly writer: Writer,
  ) {}

  /** `write("prepare")` comes before any other use. */
  write<Name extends WriteName>(
    name: Name,
    ...values: WriteValues<Name>
  ): Promise<ReturnType<(typeof WRITES)[Name]>> {
    const job = { name, values: [this.layout, ...values] };
    const reply = this.writer.run(job).catch((error: unknown) => {
      throw error instanceof RepobriefError ? error : new StorageError(messageOf(error), codeOf(error));
    });
    return reply as Promise<ReturnType<(typeof WRITES)[Name]>>;
  }

  stats(): Map<string, StampedRecord> {
    const records = this.#indexDatabase.all<StampedRecord>("SELECT * FROM stat_cache");
    return new Map(records.map((record) => [record.path, record]));
  }

  /** What the search index holds, by key. */
  contents(): Map<string, ContentState> {
    const sql =
      "SELECT key, live, kept_until AS keptUntil, problem, length(chunk_lengths) / 4 AS chunks FROM contents";
    return new Map(this.#indexDatabase.all<ContentState & { key: string }>(sql).map((row) => [row.key, row]));
  }

  search(keys: Searched, query: TermQuery): ContentMatches | undefined {
    return this.#indexDatabase.read(() => searchContents(this.#indexDatabase, keys, query));
  }

  links(version: string): StoredLinks {
    return this.#indexDatabase.read(() => readLinks(this.#indexDatabase, version));
  }

  trigramRows(): TrigramRows {
    return readTrigramRows(this.#indexDatabase);
  }

  matchTrigrams(known: TrigramRows, query: string): TrigramMatch {
    return this.#indexDatabase.read(() => matchTrigrams(this.#indexDatabase, known, query));
  }

  refreshVectors(table: VectorTable): void {
    this.#indexDatabase.read(() => table.refresh(this.#indexDatabase));
  }

  /** Undefined if the row has been purged since the table was read. */
  vectors({ id }: VectorRow, dimensions: number): Vectors | undefined {
    return readVectors(this.#indexDatabase, id, dimensions);
  }

  vectorNotes(model: string): VectorNotes {
    return readNotes(this.#indexDatabase, model);
  }

  keptVector(shelf: Shelf, key: Uint8Array): Uint8Array | undefined {
    return readKept(this.#shelf(shelf), key);
  }

  vectorSize(shelf: Shelf, embedder: string): VectorSize | undefined {
    return readSize(this.#shelf(shelf), embedder);
  }

  hasArtifact(key: string): boolean {
    return this.#artifactDatabase.get("SELECT 1 FROM file_cache WHERE key = ?", key) !== undefined;
  }

  artifact(key: string): { data: Uint8Array; usedAt: number } | undefined {
    return this.#artifactDatabase.get("SELECT data, used_at AS usedAt FROM file_cache WHERE key = ?", key);
  }

  get snapshots(): SnapshotCache {
    const load = (condition: string, ...values: string[]): Snapshot[] =>
      this.#indexDatabase
        .all<{ data: Uint8Array }>(`SELECT tree_data AS data FROM merkle_cache ${condition}`, ...values)
        .map(({ data }) => unpackJson<Snapshot>(data).value);
    return {
      get: (key) => load("WHERE key = ?", key)[0],
      recent: () => load("ORDER BY rowid DESC LIMIT 2"),
      put: (key, snapshot) => this.write("saveSnapshot", { key, data: packJson(snapshot) }, this.clock.now()),
    };
  }

  /** When the search index last changed. */
  updatedAt(): number | undefined {
    const row = this.#indexDatabase.get<{ value: string }>(
      "SELECT value FROM facts WHERE name = 'updatedAt'",
    );
    return row && Number(row.value);
  }

  metrics(): Map<string, number> {
    const sql = "SELECT name, total FROM cache_metrics WHERE workspace = ?";
    const rows = this.#userDatabase.all<{ name: string; total: number }>(sql, this.layout.root);
    return new Map(rows.map(({ name, total }) => [name, total]));
  }

  /** Newest first. */
  queries(limit: number): LoggedQuery[] {
    return readQueries(this.#userDatabase, this.layout.root, limit);
  }

  queryCount(): number {
    return countQueries(this.#userDatabase, this.layout.root);
  }

  close(): void {
    this.#index?.close();
    this.#artifacts?.close();
    this.#user?.close();
    this.#index = this.#artifacts = this.#user = undefined;
  }

  #shelf(shelf: Shelf): Connection {
    return shelf === "user" ? this.#userDatabase : this.#artifactDatabase;
  }

  get #userDatabase(): Connection {
    this.#user ??= openDatabase(this.layout.user);
    return this.#user;
  }

  get #artifactDatabase(): Connection {
    this.#artifacts ??= openDatabase(this.layout.artifacts);
    return this.#artifacts;
  }

  get #indexDatabase(): Connection {
    this.#index ??= openDatabase(this.layout.index);
    return this.#index;
  }
}
