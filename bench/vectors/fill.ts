import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { systemClock } from "../../src/core/clock.js";
import { required } from "../../src/core/collections.js";
import { Run } from "../../src/core/run.js";
import { sha256 } from "../../src/core/sha256.js";
import { SegmentSet } from "../../src/indexer/segment-set.js";
import {
  type DocumentVectors,
  vectorSegments,
  writeVectorSegment,
} from "../../src/indexer/vectors/segment-writer.js";
import { dot, type Embedder } from "../../src/models/model.js";
import { DocumentKeys, documentKey } from "../../src/snapshot/documents.js";
import { encodeVector } from "../../src/snapshot/vectors/codec.js";
import type { VectorSegment } from "../../src/snapshot/vectors/vector-segment.js";
import type { IndexFolder } from "../../src/store/index-folder.js";
import { decodeText } from "../../src/text/decode.js";

/** What the search needs to know of the stored vectors, and what exact search finds among them. */
export interface Filled {
  chunks: number;
  keys: string[];
  /** `best` has the ten nearest chunks before quantising, and any that tie with the last, each as `key:index`. */
  queries: { vector: number[]; best: string[] }[];
}

const CHUNK = /[\s\S]{1,1200}[^\n]{0,800}/g;
const [MAX_FILE_BYTES, FILES_PER_SEGMENT, TOP] = [1024 * 1024, 2000, 10];

function* textsUnder(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && entry.name !== ".git") yield* textsUnder(path);
    else if (entry.isFile() && statSync(path).size <= MAX_FILE_BYTES)
      yield decodeText(readFileSync(path))?.text ?? "";
  }
}

export function segmentsIn(index: IndexFolder): SegmentSet<VectorSegment> {
  return new SegmentSet(index, vectorSegments("benchmark"), systemClock);
}

/** A file for each of these hashes. */
export function viewOf(hashes: readonly string[]): { keys: DocumentKeys; isPrimary: true } {
  return {
    keys: new DocumentKeys(Int32Array.from(hashes.flatMap((hash) => documentKey(hash, undefined)))),
    isPrimary: true,
  };
}

/** Embeds a folder's text into an index. Chunks are cut by size, which spares parsing it. */
export async function fill(
  { folder, most, questions }: { folder: string; most: number; questions: readonly string[] },
  embedder: Embedder,
  index: IndexFolder,
): Promise<Filled> {
  const run = new Run();
  const queries = await Promise.all(
    questions.map(async (text) => ({
      vector: await embedder.embedQuery(text, run),
      best: [] as [number, string][],
    })),
  );
  const dimensions = required(queries[0], "a query").vector.length;
  const keys = new Set<string>();
  const rows: DocumentVectors[] = [];
  const segments = segmentsIn(index);
  const flush = (): void =>
    segments.add(viewOf([]), (writer) => writeVectorSegment(writer, dimensions, rows.splice(0)));
  let chunks = 0;
  for (const text of textsUnder(folder)) {
    const key = sha256(text);
    if (chunks >= most) break;
    if (text === "" || keys.has(key)) continue;
    const vectors: Uint8Array[] = [];
    for (const [at, chunk] of (text.match(CHUNK) ?? []).entries()) {
      const vector = await embedder.embedQuery(chunk, run);
      vectors.push(encodeVector(vector));
      for (const query of queries) {
        const cosine = dot(query.vector, vector);
        if (cosine < (query.best[TOP - 1]?.[0] ?? -1)) continue;
        query.best.push([cosine, `${key}:${at}`]);
        query.best.sort((a, b) => b[0] - a[0]);
        query.best = query.best.filter(([each]) => each >= (query.best[TOP - 1]?.[0] ?? -1));
      }
    }
    chunks += vectors.length;
    keys.add(key);
    if (
      rows.push({ key: documentKey(key, undefined), data: Buffer.concat(vectors), missing: 0 }) ===
      FILES_PER_SEGMENT
    )
      flush();
  }
  flush();
  await segments.compact(viewOf([...keys]), run);
  const answers = queries.map(({ vector, best }) => ({
    vector: [...vector],
    best: best.map(([, id]) => id),
  }));
  return { chunks, keys: [...keys], queries: answers };
}
