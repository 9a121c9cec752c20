/** Vectors are keyed by their text, so that no text is embedded twice. */
const TEXT_VECTORS = `
  CREATE TABLE vector_sizes (
    embedder TEXT PRIMARY KEY,
    dimensions INTEGER NOT NULL,
    settled INTEGER NOT NULL -- whether a whole run has ended well with this size
  ) WITHOUT ROWID;
  CREATE TABLE text_vectors (
    key BLOB NOT NULL UNIQUE, -- a hash of the provider, the model, the dimensions and the text
    data BLOB NOT NULL
  );`;

const VECTOR_CHECKSUMS = `
  ALTER TABLE vector_sizes ADD COLUMN checksum INTEGER;
  ALTER TABLE text_vectors ADD COLUMN checksum INTEGER;`;

/** The cache that all workspaces share. It holds only derived data, so it is rebuilt and not migrated. */
const ARTIFACTS = `
  DROP TABLE IF EXISTS file_cache; DROP TABLE IF EXISTS vector_sizes; DROP TABLE IF EXISTS text_vectors;
  CREATE TABLE file_cache (
    key TEXT PRIMARY KEY, -- the content's hash, and the version of what made the artifact
    used_at INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    data BLOB NOT NULL
  );
  CREATE INDEX file_cache_by_use ON file_cache (used_at);
  ${TEXT_VECTORS}${VECTOR_CHECKSUMS}`;

/**
 * The schema of `user.db`, which holds data that cannot be rebuilt and is never evicted or
 * cleared. The database's version is the number of migrations that have run. Append to the list,
 * and never edit a released migration.
 */
export const USER_MIGRATIONS = [
  `CREATE TABLE cache_metrics (
       workspace TEXT NOT NULL,
       name TEXT NOT NULL,
       total REAL NOT NULL,
       PRIMARY KEY (workspace, name)
     ) WITHOUT ROWID;`,
  `CREATE TABLE context_queries (
       id TEXT PRIMARY KEY,
       workspace TEXT NOT NULL,
       query_text TEXT NOT NULL,
       query_embedding BLOB,
       retrieved_chunks TEXT NOT NULL, -- a JSON array of ids
       token_count INTEGER NOT NULL,
       latency_ms INTEGER NOT NULL,
       phase TEXT,
       created_at INTEGER NOT NULL
     );
     CREATE INDEX context_queries_by_workspace ON context_queries (workspace);`,
  TEXT_VECTORS,
  `CREATE TABLE issue_sources (workspace TEXT PRIMARY KEY, source TEXT NOT NULL) WITHOUT ROWID; -- as JSON
     CREATE TABLE issues (
       id INTEGER PRIMARY KEY,
       workspace TEXT NOT NULL,
       number INTEGER NOT NULL,
       seen_at INTEGER NOT NULL, -- when the sync or import that last had it began
       issue TEXT NOT NULL, -- as JSON
       UNIQUE (workspace, number)
     );
     CREATE VIRTUAL TABLE issue_terms USING fts5(
       title, body, tokenize = 'ascii', detail = column, content = '', contentless_delete = 1
     );
     CREATE TRIGGER purge_issue_terms AFTER DELETE ON issues
       BEGIN DELETE FROM issue_terms WHERE rowid = old.id; END;`,
  `CREATE TABLE selections (
       workspace TEXT NOT NULL,
       name TEXT NOT NULL,
       choices TEXT NOT NULL, -- a JSON array of {path, mode}
       updated_at INTEGER NOT NULL,
       PRIMARY KEY (workspace, name)
     );`,
  `CREATE TABLE folders (
       workspace TEXT NOT NULL, -- the key of its rows in the other tables
       path TEXT NOT NULL,
       inode TEXT NOT NULL,
       clone TEXT NOT NULL,
       origin TEXT NOT NULL,
       first_seen_at INTEGER NOT NULL,
       UNIQUE (path, inode, clone)
     );
     CREATE INDEX folders_by_workspace ON folders (workspace);
     ${VECTOR_CHECKSUMS}`,
];

export interface Schema {
  version: number;
  /** Whether the header has a checksum of the version and the tables' definitions. */
  hasChecksum?: boolean;
  /** Returns the statements that upgrade a database from the given version. */
  stepsFrom(version: number): readonly string[];
}

export const SCHEMAS = {
  artifacts: { version: 4, hasChecksum: true, stepsFrom: (): string[] => [ARTIFACTS] },
  user: { version: USER_MIGRATIONS.length, stepsFrom: (version): string[] => USER_MIGRATIONS.slice(version) },
} satisfies Record<string, Schema>;

export type DatabaseKind = keyof typeof SCHEMAS;
export const DATABASE_KINDS = Object.keys(SCHEMAS) as DatabaseKind[];
