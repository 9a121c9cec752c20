import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Clock } from "../core/clock.js";
import { getOrCreate } from "../core/collections.js";
import { codeOf, messageOf } from "../core/errors.js";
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
import { fingerprintOf } from "./fingerprint.js";
import { IndexFolder } from "./index-folder.js";
import { IssueReader } from "./issues.js";
import type { Layout } from "./layout.js";
import { hasDataToMove, moveUserData } from "./move-user-data.js";
import { Notes } from "./notes.js";
import type { LoggedQuery } from "./query-log.js";
import { countQueries, readQueries } from "./query-log.js";
import { type CheckedRow, verifiedData } from "./row-checks.js";
import type { DatabaseKind } from "./schema.js";
import { SCHEMAS } from "./schema.js";
import { readSelections, type StoredSelections } from "./selections.js";
import type { Connection } from "./sqlite.js";
import { DataFolderError, isStorageFailure } from "./storage-error.js";
import type { TextVector, VectorDatabase, VectorSize } from "./text-vectors.js";
import { keepVectors, readSize, readVector, saveSize } from "./text-vectors.js";
import { assignKey, earlierKey, knownKey } from "./workspace-keys.js";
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
  /** The key of the workspace's rows in `user.db`. */
  #key: string;
  #owner: string | undefined;

  /** `warn` is called when a stored row is damaged. */
  constructor(
    readonly layout: Layout,
    readonly clock: Clock,
    private readonly warn: (message: string) => void,
  ) {
    this.#key = layout.root;
    this.folder = new IndexFolder(layout.index);
    this.notes = new Notes(this.folder);
  }

  /** False once an open database has been deleted, replaced, or migrated by a later release. */
  get isIntact(): boolean {
    try {
      return [...this.#open].every(
        ([kind, { database, identity }]) =>
          identityOf(this.layout[kind]) === identity && versionOf(database) === SCHEMAS[kind].version,
      );
    } catch (error) {
      // The replacement store will hit the same error and report it.
      if (codeOf(error) === undefined) throw error;
      return false;
    }
  }

  /** Creates or migrates the databases. Call this before any read. */
  async prepare(): Promise<void> {
    const { layout, notes } = this;
    // Both versions are checked first, so that neither database changes if either is refused.
    this.#checkVersion("artifacts");
    await this.#inDataFolder(async () => {
      this.#checkVersion("user");
      await this.#upgrade("user");
    });
    // After this upgrade release 1.0.0 refuses the home, so it cannot write to the
    // `user.db` that is about to move.
    await this.#upgrade("artifacts");
    if (hasDataToMove(layout)) await this.#inDataFolder(() => moveUserData(layout, this.clock.now()));
    if (notes.root() !== undefined) return;
    notes.takeOverDatabase();
    notes.saveRoot(layout.root);
  }

  /**
   * Looks up the key of this folder's rows. Call this before each request, since a folder
   * can be replaced at any time.
   */
  async identify(): Promise<void> {
    const { layout, notes, clock } = this;
    const found = fingerprintOf(layout.root);
    if (!found) return;
    this.#key = await this.#inDataFolder(
      async () =>
        knownKey(this.#database("user"), found) ??
        this.#write("user", (user) => assignKey(user, found, clock.now())),
    );
    // The consent to send code never passes to another folder, however alike the two are.
    const owner = `${this.#key} ${found.inode}`;
    if (owner === this.#owner) return;
    const noted = notes.owner();
    if (noted === undefined ? this.#key !== layout.root : noted !== owner) notes.forgetModels();
    if (noted !== owner) notes.saveOwner(owner);
    this.#owner = owner;
  }

  /** Applies one change to this workspace's rows in `user.db`. */
  write<Name extends UserWrite>(name: Name, ...values: ValuesOf<Name>): Promise<void> {
    return this.writeFor("", name, ...values);
  }

  /** Like `write`, for the rows that a subfolder got when it was used as a workspace of its own. */
  async writeFor<Name extends UserWrite>(
    folder: string,
    name: Name,
    ...values: ValuesOf<Name>
  ): Promise<void> {
    const key = this.#keyOf(folder);
    if (key === undefined) return;
    await this.#write("user", (user) => Reflect.apply(USER_WRITES[name], undefined, [user, key, ...values]));
  }

  /** Securely erases the query log of the workspace and of a subfolder, including the write-ahead log. */
  async eraseQueries(folder = ""): Promise<void> {
    for (const each of new Set(["", folder])) await this.writeFor(each, "eraseQueries");
    this.#database("user").exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  saveArtifacts(made: readonly Artifact[], used: readonly string[] = []): Promise<void> {
    return this.#write("artifacts", (artifacts) => saveArtifacts(artifacts, made, used, this.clock.now()));
  }

  hasArtifact(key: string): boolean {
    return this.#database("artifacts").get("SELECT 1 FROM file_cache WHERE key = ?", key) !== undefined;
  }

  /** A row that is damaged has no `data`. */
  artifact(key: string): { data: Uint8Array | undefined; usedAt: number } | undefined {
    const sql = "SELECT data, checksum, used_at AS usedAt FROM file_cache WHERE key = ?";
    const row = this.#database("artifacts").get<CheckedRow & { usedAt: number }>(sql, key);
    return row && { data: verifiedData(key, row), usedAt: row.usedAt };
  }

  keptVector(database: VectorDatabase, key: Uint8Array): Uint8Array | undefined {
    return readVector(this.#database(database), key);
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
    const rows = this.#database("user").all<{ name: string; total: number }>(sql, this.#key);
    return new Map(rows.map(({ name, total }) => [name, total]));
  }

  /** Returns the logged queries, newest first. */
  queries(limit: number): LoggedQuery[] {
    return readQueries(this.#database("user"), this.#key, limit, this.warn);
  }

  queryCount(): number {
    return countQueries(this.#database("user"), this.#key);
  }

  /** Returns the workspace's selections, or those that a subfolder got as a workspace of its own. */
  selections(folder = ""): StoredSelections {
    const key = this.#keyOf(folder);
    return key === undefined ? { selections: [], damaged: [] } : readSelections(this.#database("user"), key);
  }

  /**
   * Returns the workspace's issues. If it has none, returns those that the subfolder
   * got as a workspace of its own.
   */
  issuesFor(folder: string): IssueReader {
    const { issues } = this;
    const key = folder === "" || issues.count() > 0 ? undefined : this.#keyOf(folder);
    return key === undefined ? issues : new IssueReader(this.#database("user"), key, this.warn);
  }

  get issues(): IssueReader {
    return new IssueReader(this.#database("user"), this.#key, this.warn);
  }

  /** Drops the workspace's index, and on request the cache that all workspaces share. */
  async clear(artifactsToo: boolean): Promise<void> {
    for (const name of this.folder.list()) this.folder.remove(name);
    this.notes.saveRoot(this.layout.root);
    this.notes.saveOwner(this.#owner);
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

  #keyOf(folder: string): string | undefined {
    if (folder === "") return this.#key;
    const found = fingerprintOf(join(this.layout.root, folder));
    return found && earlierKey(this.#database("user"), found);
  }

  #checkVersion(kind: DatabaseKind): void {
    if (existsSync(this.layout[kind])) checkVersion(this.layout[kind], this.#database(kind), SCHEMAS[kind]);
  }

  async #upgrade(kind: DatabaseKind): Promise<void> {
    if (!this.#open.has(kind)) createPrivateFile(this.layout[kind]);
    await upgrade(this.layout[kind], this.#database(kind), SCHEMAS[kind]);
  }

  /** Turns a storage failure into a `DataFolderError`, if the data folder is separate from the home. */
  async #inDataFolder<T>(action: () => Promise<T>): Promise<T> {
    try {
      return await action();
    } catch (error) {
      const isOwn = isStorageFailure(error) && this.layout.user !== this.layout.userInHome;
      throw isOwn ? new DataFolderError(messageOf(error), codeOf(error)) : error;
    }
  }

  #write<T>(kind: DatabaseKind, action: (database: Connection) => T): Promise<T> {
    const database = this.#database(kind);
    return writeTo(database, () => action(database));
  }

  #database(kind: DatabaseKind): Connection {
    const file = this.layout[kind];
    return getOrCreate(this.#open, kind, () => ({ identity: identityOf(file), database: openDatabase(file) }))
      .database;
  }
}
