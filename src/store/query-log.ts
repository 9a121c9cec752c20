import type { PhaseName } from "../config/names.js";
import { releaseFreePages } from "./database.js";
import { parseStored } from "./row-checks.js";
import type { Connection } from "./sqlite.js";

/** One search, or one pack with a task. */
export interface LoggedQuery {
  id: string;
  /** The start of the query, with secrets redacted. */
  query: string;
  /** The first results, each as `path:start-end`. */
  retrievedChunks: string[];
  tokenCount: number;
  latencyMs: number;
  phase?: PhaseName;
  createdAt: number;
}

const MAX_ROWS_PER_WORKSPACE = 1000;
/** The overall limit also ages out the rows of deleted workspaces. */
const MAX_ROWS = 10_000;

/** `vector` is laid out as in `vectors/codec.ts`. */
export function addQuery(user: Connection, workspace: string, entry: LoggedQuery, vector?: Uint8Array): void {
  const { id, query, retrievedChunks, tokenCount, latencyMs, phase = null, createdAt } = entry;
  const values = [
    id,
    workspace,
    query,
    vector ?? null,
    JSON.stringify(retrievedChunks),
    tokenCount,
    latencyMs,
    phase,
    createdAt,
  ];
  user.run("REPLACE INTO context_queries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", ...values);
  const lastKept = (condition: string): string =>
    `(SELECT rowid FROM context_queries ${condition} ORDER BY rowid DESC LIMIT 1 OFFSET ?)`;
  const own = `workspace = ? AND rowid < ${lastKept("WHERE workspace = ?")}`;
  user.exec("PRAGMA secure_delete = ON");
  user.run(`DELETE FROM context_queries WHERE ${own}`, workspace, workspace, MAX_ROWS_PER_WORKSPACE - 1);
  user.run(`DELETE FROM context_queries WHERE rowid < ${lastKept("")}`, MAX_ROWS - 1);
}

/** Overwrites the rows, since a plain delete leaves their text in the file. */
export function eraseQueries(user: Connection, workspace: string): void {
  user.exec("PRAGMA secure_delete = ON");
  user.run("DELETE FROM context_queries WHERE workspace = ?", workspace);
  releaseFreePages(user);
}

export function countQueries(user: Connection, workspace: string): number {
  const sql = "SELECT count(*) AS total FROM context_queries WHERE workspace = ?";
  return user.get<{ total: number }>(sql, workspace)?.total ?? 0;
}

/** Returns the logged queries, newest first. */
export function readQueries(
  user: Connection,
  workspace: string,
  limit: number,
  warn: (message: string) => void,
): LoggedQuery[] {
  type Row = Omit<LoggedQuery, "retrievedChunks" | "phase"> & { chunks: string; phase: PhaseName | null };
  const sql = `SELECT id, query_text AS query, retrieved_chunks AS chunks, token_count AS tokenCount,
                      latency_ms AS latencyMs, phase, created_at AS createdAt
               FROM context_queries WHERE workspace = ? ORDER BY created_at DESC, rowid DESC LIMIT ?`;
  return user.all<Row>(sql, workspace, Math.min(limit, MAX_ROWS)).map(({ chunks, phase, ...row }) => {
    const retrievedChunks = parseStored<string[]>(chunks, Array.isArray);
    if (!retrievedChunks) warn("An entry of the query log is damaged, and is listed without its chunks.");
    return { ...row, retrievedChunks: retrievedChunks ?? [], ...(phase && { phase }) };
  });
}
