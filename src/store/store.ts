import { dirname } from "node:path";
import type { SavedSelection } from "../core/choices.js";
import type { Clock } from "../core/clock.js";
import { getOrCreate } from "../core/collections.js";
import { codeOf, messageOf, RepobriefError } from "../core/errors.js";
import type { Run } from "../core/run.js";
import type { FileLinks } from "../graph/file-links.js";
import type { TermQuery } from "../snapshot/corpus.js";
import type { PathIndex } from "../snapshot/path-index.js";
import type { Snapshot, SnapshotCache } from "../workspace/git/snapshot.js";
import type { StampedRecord } from "../workspace/scan.js";
import { openDatabase, versionOf } from "./database.js";
import { IndexFolder } from "./index-folder.js";
import { IssueReader } from "./issues.js";
import { identityOf } from "./kept-open.js";
import type { Layout } from "./layout.js";
import { linkGeneration, readLinks } from "./links.js";
import type { Follower } from "./mirror.js";
import { packJson, unlessDamaged, unpackJson } from "./packed-json.js";
import { createCatalog } from "./postings/catalog.js";
import type { Matches } from "./postings/scoring.js";
import { type Searched, searchContents } from "./postings/search.js";
import { SegmentReader } from "./postings/segment-reader.js";
import { isPrepared } from "./preparation.js";
import { countQueries, type LoggedQuery, readQueries } from "./query-log.js";
import { type DatabaseKind, MIGRATIONS } from "./schema.js";
import { readSelections } from "./selections.js";
import type { Connection } from "./sqlite.js";
import { StorageError } from "./storage-error.js";
import { createTrigramRows, matchTrigrams } from "./trigrams.js";
import { readKept, readSize, type Shelf, type VectorSize } from "./vectors/by-text.js";
import { readNotes, type VectorNotes } from "./vectors/notes.js";
import { readPart } from "./vectors/parts.js";
import { findSpace, type Space } from "./vectors/rows.js";
import { type VectorRow, VectorTable } from "./vectors/table.js";
import type { Writers } from "./writers.js";
import { databaseOf, type WRITES, type WriteName } from "./writes.js";

type WriteValues<Name extends WriteName> = (typeof WRITES)[Name] extends (
  layout: Layout,
  ...values: infer V
) => unknown
  ? V
  : never;

const STATS_A_READ = 2000;

/** What is stored for a workspace. It reads here, and writes in a writer thread. */
export class Store {
  /** These two are as `follow` last left them. */
  readonly catalog = createCatalog();
  readonly trigramRows = createTrigramRows();
  readonly folder: IndexFolder;
  paths: PathIndex | undefined;
  readonly #segments = new SegmentReader();
  readonly #open = new Map<DatabaseKind, { database: Connection; identity: string | undefined }>();
  #vectorTable: VectorTable | undefined;

  constructor(
    readonly layout: Layout,
    readonly clock: Clock,
    private readonly writers: Writers,
  ) {
    this.folder = new IndexFolder(dirname(layout.index));
  }

  /** False once a database that it has open has been deleted, replaced, or migrated by a later release. */
  get isIntact(): boolean {
    try {
      return [...this.#open].every(
        ([kind, { database, identity }]) =>
          identityOf(this.layout[kind]) === identity && versionOf(database) === MIGRATIONS[kind].length,
      );
    } catch (error) {
      // The store that takes its place meets the same fault, and reports it.
      if (codeOf(error) === undefined) throw error;
      return false;
    }
  }

  /** Makes or migrates the databases. It comes before any read. */
  async prepare(textVersion: string): Promise<void> {
    // The writer takes a while to start, which a request then spends on its own work.
    if (isPrepared(this.layout, textVersion)) this.writers.start();
    else await this.write("prepare", textVersion);
    for (const kind of ["index", "artifacts", "user"] as const) this.#database(kind);
  }

  write<Name extends WriteName>(
    name: Name,
    ...values: WriteValues<Name>
  ): Promise<ReturnType<(typeof WRITES)[Name]>> {
    const job = { name, values: [this.layout, ...values] };
    const reply = this.writers.run(this.layout[databaseOf(name)], job).catch((error: unknown) => {
      throw error instanceof RepobriefError ? error : new StorageError(messageOf(error), codeOf(error));
    });
    return reply as Promise<ReturnType<(typeof WRITES)[Name]>>;
  }

  startSpareWriter(textVersion: string): Promise<void> {
    return this.writers.startSpare({ name: "prepare", values: [this.layout, textVersion] });
  }

  async stats(run: Run): Promise<Map<string, StampedRecord>> {
    const stats = new Map<string, StampedRecord>();
    const sql = `SELECT * FROM stat_cache WHERE path > ? ORDER BY path LIMIT ${STATS_A_READ}`;
    for (let last: string | undefined = ""; last !== undefined; await run.pause()) {
      const records: StampedRecord[] = this.#indexDatabase.all(sql, last);
      for (const record of records) stats.set(record.path, record);
      last = records[STATS_A_READ - 1]?.path;
    }
    return stats;
  }

  /** Brings a mirror up to date, a few rows at a time. */
  async follow(mirror: Follower, run: Run): Promise<void> {
    while (!this.#indexDatabase.read(() => mirror.step(this.#indexDatabase))) await run.pause();
  }

  /** The contents that the working tree has not, by key, each with the time until which it is kept. */
  reprieves(): Map<string, number> {
    const sql = "SELECT key, kept_until AS keptUntil FROM contents WHERE NOT live";
    const rows = this.#indexDatabase.all<{ key: string; keptUntil: number }>(sql);
    return new Map(rows.map(({ key, keptUntil }) => [key, keptUntil]));
  }

  /** `locate` is asked once the catalog is up to date. Undefined if a file is not in it. */
  search(locate: () => Searched, query: TermQuery): Matches | undefined {
    return this.#readWith(this.catalog, (index) => {
      const files = locate();
      if (files.slots.includes(0)) return undefined;
      return searchContents({ catalog: this.catalog, listsOf: this.#segments.open(index) }, files, query);
    });
  }

  /** Why the last run in the background failed, unless one has ended well since. */
  failure(): string | undefined {
    return this.#indexDatabase.get<{ value: string }>("SELECT value FROM facts WHERE name = 'failure'")
      ?.value;
  }

  async forgetFailure(): Promise<void> {
    if (this.failure() !== undefined) await this.write("noteFailure", undefined);
  }

  linkGeneration(): string {
    return linkGeneration(this.#indexDatabase);
  }

  linksAfter(lastId: number): FileLinks[] {
    return readLinks(this.#indexDatabase, lastId);
  }

  /** By the slots of `trigramRows`, as they are when this returns. */
  matchTrigrams(hashes: readonly number[]): Uint8Array {
    return this.#readWith(this.trigramRows, (index) => matchTrigrams(index, this.trigramRows, hashes));
  }

  /** It has yet to be followed. */
  vectorTable(space: Space): VectorTable {
    const spaceId = findSpace(this.#indexDatabase, space)?.id ?? 0;
    if (spaceId === 0 || this.#vectorTable?.spaceId !== spaceId)
      this.#vectorTable = new VectorTable(space, spaceId);
    return this.#vectorTable;
  }

  /** Undefined if the row has been purged since the table was read. */
  vectorPart({ id }: VectorRow, part: number): Uint8Array | undefined {
    return readPart(this.#indexDatabase, id, part);
  }

  vectorNotes(model: string): VectorNotes {
    return readNotes(this.#indexDatabase, model);
  }

  keptVector(shelf: Shelf, key: Uint8Array): Uint8Array | undefined {
    return readKept(this.#database(shelf), key);
  }

  vectorSize(shelf: Shelf, embedder: string): VectorSize | undefined {
    return readSize(this.#database(shelf), embedder);
  }

  hasArtifact(key: string): boolean {
    return this.#database("artifacts").get("SELECT 1 FROM file_cache WHERE key = ?", key) !== undefined;
  }

  artifact(key: string): { data: Uint8Array; usedAt: number } | undefined {
    return this.#database("artifacts").get(
      "SELECT data, used_at AS usedAt FROM file_cache WHERE key = ?",
      key,
    );
  }

  get snapshots(): SnapshotCache {
    const load = (condition: string, ...values: string[]): Snapshot[] =>
      this.#indexDatabase
        .all<{ data: Uint8Array }>(`SELECT tree_data AS data FROM merkle_cache ${condition}`, ...values)
        .flatMap(({ data }) => unlessDamaged(unpackJson<Snapshot>, data) ?? [])
        .map(({ value }) => value);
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
    const rows = this.#database("user").all<{ name: string; total: number }>(sql, this.layout.root);
    return new Map(rows.map(({ name, total }) => [name, total]));
  }

  /** Newest first. */
  queries(limit: number): LoggedQuery[] {
    return readQueries(this.#database("user"), this.layout.root, limit);
  }

  selections(): SavedSelection[] {
    return readSelections(this.#database("user"), this.layout.root);
  }

  get issues(): IssueReader {
    return new IssueReader(this.#database("user"), this.layout.root);
  }

  queryCount(): number {
    return countQueries(this.#database("user"), this.layout.root);
  }

  close(): void {
    for (const { database } of this.#open.values()) database.close();
    this.#open.clear();
    this.folder.close();
  }

  /** Reads one state of the index, which the mirror then also shows. */
  #readWith<T>(mirror: Follower, read: (index: Connection) => T): T {
    const index = this.#indexDatabase;
    return index.read(() => {
      while (!mirror.step(index));
      return read(index);
    });
  }

  #database(kind: DatabaseKind): Connection {
    const file = this.layout[kind];
    return getOrCreate(this.#open, kind, () => ({ identity: identityOf(file), database: openDatabase(file) }))
      .database;
  }

  get #indexDatabase(): Connection {
    return this.#database("index");
  }
}
