import { randomUUID } from "node:crypto";
import { messageOf } from "../core/errors.js";
import { sha256 } from "../core/sha256.js";
import { redactSecrets } from "../secrets/secrets.js";
import type { LoggedQuery } from "../store/query-log.js";
import { isCorruption } from "../store/storage-error.js";
import { encodeVector } from "../store/vectors/codec.js";
import { largestFitting } from "../text/fitting.js";
import { shorten } from "../text/lines.js";
import type { RequestContext } from "./request-context.js";
import type { Parsed } from "./requests.js";

export interface QueryLog {
  /** Newest first. */
  queries: LoggedQuery[];
  total: number;
}

export type QueryEntry = Omit<LoggedQuery, "id" | "createdAt"> & { queryId?: string };

const MAX_QUERY_BYTES = 2000;
const MAX_CHUNK_BYTES = 2000;
/** Far more than is kept, so that a secret which the cut would divide is still seen whole. */
const SCANNED_CHARACTERS = 64_000;
const QUERIES_LISTED = 20;

/** The answer is worth more than its record, so a failure here is only a warning. */
export async function logQuery(
  { resources: { store }, run }: RequestContext,
  { query, queryId, retrievedChunks, ...rest }: QueryEntry,
  vector: Float32Array | undefined,
): Promise<void> {
  const text = redactSecrets(query.slice(0, SCANNED_CHARACTERS));
  const length = largestFitting(
    text.length,
    (each) => Buffer.byteLength(shorten(text, each)) <= MAX_QUERY_BYTES,
  );
  const count = largestFitting(
    retrievedChunks.length,
    (each) => Buffer.byteLength(JSON.stringify(retrievedChunks.slice(0, each))) <= MAX_CHUNK_BYTES,
  );
  const kept = { query: shorten(text, length), retrievedChunks: retrievedChunks.slice(0, count) };
  try {
    // With the root, so that no workspace can replace another's rows.
    const id = queryId === undefined ? randomUUID() : sha256(`${store.layout.root}\0${queryId}`);
    const entry = { id, ...kept, ...rest, createdAt: store.clock.now() };
    await store.write("addQuery", entry, vector && encodeVector(vector));
  } catch (error) {
    // The request starts over, once that database is set aside.
    if (isCorruption(error)) throw error;
    run.warn(`The query could not be added to the query log: ${messageOf(error)}.`);
  }
}

export function getQueries({ resources: { store } }: RequestContext, request: Parsed<"queries">): QueryLog {
  return { queries: store.queries(request.limit ?? QUERIES_LISTED), total: store.queryCount() };
}
