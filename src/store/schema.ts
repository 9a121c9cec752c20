/** Vectors by their text, so that none is made twice. */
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

/**
 * Each database's migrations, oldest first. Its version is the number of them that have run.
 * Add to a list; never edit a migration that has been released.
 */
export const MIGRATIONS = {
  /** Shared by all workspaces. */
  artifacts: [
    `CREATE TABLE file_cache (
       key TEXT PRIMARY KEY, -- the content's hash, and the version of what made the artifact
       used_at INTEGER NOT NULL,
       data BLOB NOT NULL
     );
     CREATE INDEX file_cache_by_use ON file_cache (used_at);`,
    TEXT_VECTORS,
  ],
  /** One for each workspace. */
  index: [
    `CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
     CREATE TABLE stat_cache (
       path TEXT PRIMARY KEY,
       stamp TEXT NOT NULL,
       hash TEXT NOT NULL,
       size INTEGER NOT NULL,
       encoding TEXT
     ) WITHOUT ROWID;
     CREATE TABLE merkle_cache (
       key TEXT PRIMARY KEY, -- the commit, and the folder within it
       created_at INTEGER NOT NULL,
       tree_data BLOB NOT NULL
     );
     CREATE TABLE contents (
       id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, as dead postings may still name it
       key TEXT NOT NULL UNIQUE, -- the key of its outline in file_cache, and the version of its terms
       segment INTEGER NOT NULL,
       posting_count INTEGER NOT NULL,
       name_length INTEGER NOT NULL,
       chunk_lengths BLOB NOT NULL,
       problem TEXT, -- why its outline may lack symbols
       live INTEGER NOT NULL DEFAULT 0, -- whether the working tree has it
       kept_until INTEGER NOT NULL DEFAULT 0 -- a reprieve, when a commit or other rules needed it
     );
     CREATE TABLE segments (id INTEGER PRIMARY KEY AUTOINCREMENT, posting_count INTEGER NOT NULL);
     CREATE TABLE postings (
       id INTEGER PRIMARY KEY,
       segment INTEGER NOT NULL,
       first_term INTEGER NOT NULL,
       block BLOB NOT NULL
     );
     CREATE UNIQUE INDEX postings_by_term ON postings (segment, first_term);`,
    `CREATE TABLE links (
       id INTEGER PRIMARY KEY,
       path TEXT NOT NULL,
       key TEXT NOT NULL, -- the key of its outline in file_cache
       surface TEXT NOT NULL,
       data BLOB NOT NULL
     );`,
    `CREATE TABLE trigram_contents (
       id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, as a reader may hold it
       key TEXT NOT NULL UNIQUE -- the key of its outline in file_cache, which also fixes its text
     );`,
    `CREATE TABLE vector_spaces (
       id INTEGER PRIMARY KEY, -- random, so that a reader can tell when the index was made anew
       embedder TEXT NOT NULL,
       dimensions INTEGER NOT NULL,
       centre BLOB NOT NULL,
       UNIQUE (embedder, dimensions)
     );
     CREATE TABLE vector_sketches (
       id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, as readers load only the rows past their last
       space INTEGER NOT NULL,
       key TEXT NOT NULL, -- its key in contents
       missing INTEGER NOT NULL, -- how many of its chunks have no vector
       sketches BLOB NOT NULL,
       UNIQUE (key, space)
     );
     CREATE INDEX vector_sketches_by_space ON vector_sketches (space);
     CREATE TABLE vectors (id INTEGER PRIMARY KEY, data BLOB NOT NULL); -- apart, so that a scan skips them
     CREATE TABLE vector_notes (model TEXT PRIMARY KEY, notes TEXT NOT NULL) WITHOUT ROWID;
     CREATE TRIGGER purge_sketches AFTER DELETE ON contents
       BEGIN DELETE FROM vector_sketches WHERE key = old.key; END;
     CREATE TRIGGER purge_vectors AFTER DELETE ON vector_sketches
       BEGIN DELETE FROM vectors WHERE id = old.id; END;`,
    `ALTER TABLE segments ADD COLUMN alive INTEGER NOT NULL DEFAULT 0; -- the postings of contents that are left
     CREATE INDEX contents_by_segment ON contents (segment);
     CREATE INDEX contents_not_live ON contents (kept_until) WHERE NOT live;
     UPDATE segments SET alive = (SELECT total(posting_count) FROM contents WHERE segment = segments.id);
     CREATE TRIGGER count_dead AFTER DELETE ON contents
       BEGIN UPDATE segments SET alive = alive - old.posting_count WHERE id = old.segment; END;
     CREATE TABLE deletions ( -- the latest, for those who hold a table in memory
       seq INTEGER PRIMARY KEY AUTOINCREMENT,
       source TEXT NOT NULL,
       row INTEGER NOT NULL
     );
     CREATE TRIGGER trim_deletions AFTER INSERT ON deletions
       BEGIN DELETE FROM deletions WHERE seq = new.seq - 10000; END;
     CREATE TRIGGER note_contents AFTER DELETE ON contents
       BEGIN INSERT INTO deletions (source, row) VALUES ('contents', old.id); END;
     CREATE TRIGGER note_trigram_contents AFTER DELETE ON trigram_contents
       BEGIN INSERT INTO deletions (source, row) VALUES ('trigram_contents', old.id); END;
     CREATE TRIGGER note_vector_sketches AFTER DELETE ON vector_sketches
       BEGIN INSERT INTO deletions (source, row) VALUES ('vector_sketches', old.id); END;`,
    `DROP TABLE IF EXISTS trigrams;
     DELETE FROM trigram_contents;
     ALTER TABLE trigram_contents ADD COLUMN width INTEGER NOT NULL DEFAULT 0;
     ALTER TABLE trigram_contents ADD COLUMN place INTEGER NOT NULL DEFAULT 0;
     CREATE UNIQUE INDEX trigram_contents_by_place ON trigram_contents (width, place);
     CREATE TABLE trigram_vacancies (width INTEGER, place INTEGER, PRIMARY KEY (width, place)) WITHOUT ROWID;
     CREATE TABLE trigram_bands (id INTEGER PRIMARY KEY, bits BLOB NOT NULL);`,
    `DELETE FROM vector_sketches;
     DROP TRIGGER purge_vectors;
     CREATE TRIGGER purge_vectors AFTER DELETE ON vector_sketches -- a row's parts have 2^20 ids to themselves
       BEGIN DELETE FROM vectors WHERE id >= old.id << 20 AND id < (old.id + 1) << 20; END;`,
  ],
  /** What cannot be derived again. It is never evicted, and `clear` leaves it. */
  user: [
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
  ],
} as const;

export type DatabaseKind = keyof typeof MIGRATIONS;

export const DATABASE_KINDS = Object.keys(MIGRATIONS) as DatabaseKind[];
