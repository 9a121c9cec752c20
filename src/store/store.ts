import { existsSync } from "node:fs";
import type { SavedSelection } from "../core/choices.js";
import type { Clock } from "../core/clock.js";
import { getOrCreate } from "../core/collections.js";
import { codeOf } from "../core/errors.js";
import {
  checkVersion,
  createPrivateFile,
  identityOf,
  openDatabase,
  upgrade,
  versionOf,
  writeTo,
} from "./database.js";
import { tidyHome } from "./eviction.js";
import { IndexFolder } from "./index-folder.js";
import { IssueReader } from "./issues.js";
import type { Layout } from "./layout.js";
import { Notes } from "./notes.js";
import type { LoggedQuery } from "./query-log.js";
import { countQueries, readQueries } from "./query-log.js";
import type { DatabaseKind } from "./schema.js";
import { DATABASE_KINDS, SCHEMAS } from "./schema.js";
import { readSelections } from "./selections.js";
import type { Connection } from "./sqlite.js";
import type { TextVector, VectorDatabase, VectorSize } from "./text-vectors.js";
import { keepVectors, readKept, readSize, saveSize } from "./text-vectors.js";
import type { Artifact } from "./writes.js";
import { clearArtifacts, saveArtifacts, USER_WRITES } from "./writes.js";

type UserWrite = keyof typeof USER_WRITES;
type ValuesOf<Name extends UserWrite> = (typeof USER_WRITES)[Name] extends (
  user: Connection,
  workspace: string,
  ...values: infer Values
) => void
  ? Values
  : never;

/** What is stored for a workspace: its index folder, and the two databases that all workspaces share. */
export class Store {
  readonly folder: IndexFolder;
  readonly notes: Notes;
  readonly #open = new Map<DatabaseKind, { database: Connection; identity: string | undefined }>();

  constructor(
    readonly layout: Layout,
    readonly clock: Clock,
  ) {
    this.folder = new IndexFolder(layout.index);
    this.notes = new Notes(this.folder);
  }

  /** False once a database that it has open has been deleted, replaced, or migrated by a later release. */
  get isIntact(): boolean {
    try {
      return [...this.#open].every(
        ([kind, { database, identity }]) =>
          identityOf(this.layout[kind]) === identity && versionOf(database) === SCHEMAS[kind].version,
      );
    } catch (error) {
      // The store that takes its place meets the same fault, and reports it.
      if (codeOf(error) === undefined) throw error;
      return false;
    }
  }

  /** Makes or migrates the databases. It comes before any read. */
  async prepare(): Promise<void> {
    const { layout, notes } = this;
    // None is changed if any is to be refused.
    for (const kind of DATABASE_KINDS)
      if (existsSync(layout[kind])) checkVersion(layout[kind], this.#database(kind), SCHEMAS[kind]);
    for (const kind of DATABASE_KINDS) {
      if (!this.#open.has(kind)) createPrivateFile(layout[kind]);
      await upgrade(layout[kind], this.#database(kind), SCHEMAS[kind]);
    }
    if (notes.root() !== undefined) return;
    notes.takeOverDatabase();
    notes.saveRoot(layout.root);
  }

  /** One change to this workspace's part of `user.db`. */
  write<Name extends UserWrite>(name: Name, ...values: ValuesOf<Name>): Promise<void> {
    return this.#write("user", (user) =>
      Reflect.apply(USER_WRITES[name], undefined, [user, this.layout.root, ...values]),
    );
  }

  /** Overwrites the query log's rows, in the write-ahead log too. */
  async eraseQueries(): Promise<void> {
    await this.write("eraseQueries");
    this.#database("user").exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  saveArtifacts(made: readonly Artifact[], used: readonly string[] = []): Promise<void> {
    return this.#write("artifacts", (artifacts) => saveArtifacts(artifacts, made, used, this.clock.now()));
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

  keptVector(database: VectorDatabase, key: Uint8Array): Uint8Array | undefined {
    return readKept(this.#database(database), key);
  }

  keepVectors(database: VectorDatabase, vectors: readonly TextVector[]): Promise<void> {
    return this.#write(database, (connection) => keepVectors(connection, vectors));
  }

  vectorSize(database: VectorDatabase, embedder: string): VectorSize | undefined {
    return readSize(this.#database(database), embedder);
  }

  saveVectorSize(database: VectorDatabase, embedder: string, size: VectorSize): Promise<void> {
    return this.#write(database, (connection) => saveSize(connection, embedder, size));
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

  queryCount(): number {
    return countQueries(this.#database("user"), this.layout.root);
  }

  selections(): SavedSelection[] {
    return readSelections(this.#database("user"), this.layout.root);
  }

  get issues(): IssueReader {
    return new IssueReader(this.#database("user"), this.layout.root);
  }

  /** Drops the workspace's index, and on request the cache that all workspaces share. */
  async clear(artifactsToo: boolean): Promise<void> {
    for (const name of this.folder.list()) this.folder.remove(name);
    this.notes.saveRoot(this.layout.root);
    if (artifactsToo) await this.#write("artifacts", clearArtifacts);
  }

  tidy(maxBytes: number): Promise<void> {
    return tidyHome(this.layout.home, this.#database("artifacts"), maxBytes);
  }

  close(): void {
    for (const { database } of this.#open.values()) database.close();
    this.#open.clear();
    this.folder.close();
  }

  #write(kind: DatabaseKind, action: (database: Connection) => void): Promise<void> {
    const database = this.#database(kind);
    return writeTo(database, () => action(database));
  }

  #database(kind: DatabaseKind): Connection {
    const file = this.layout[kind];
    return getOrCreate(this.#open, kind, () => ({ identity: identityOf(file), database: openDatabase(file) }))
      .database;
  }
}
