import { randomUUID } from "node:crypto";
import { sha256 } from "../core/sha256.js";
import type { Resources } from "../indexer/resources.js";
import { redactSecrets } from "../secrets/secrets.js";
import { encodeVector } from "../snapshot/vectors/codec.js";
import type { LoggedQuery } from "../store/query-log.js";
import { largestFitting } from "../text/fitting.js";
import { shorten } from "../text/lines.js";

export type QueryEntry = Omit<LoggedQuery, "id" | "createdAt"> & { queryId?: string };

const MAX_QUERY_BYTES = 2000;
const MAX_CHUNK_BYTES = 2000;
/** Far more is scanned than is kept, so that a secret across the cut is still recognised. */
const SCANNED_CHARACTERS = 64_000;

/** Logs a query. The row is built and written after the reply. */
export function logQuery(
  { store, afterReply }: Resources,
  entry: QueryEntry,
  vector: Float32Array | undefined,
): void {
  const createdAt = store.clock.now();
  afterReply(() =>
    store.write("addQuery", rowOf(store.layout.root, entry, createdAt), vector && encodeVector(vector)),
  );
}

function rowOf(
  root: string,
  { query, queryId, retrievedChunks, ...rest }: QueryEntry,
  createdAt: number,
): LoggedQuery {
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
  // The id includes the root, so that one workspace cannot replace another's rows.
  const id = queryId === undefined ? randomUUID() : sha256(`${root}\0${queryId}`);
  return { id, ...kept, ...rest, createdAt };
}
