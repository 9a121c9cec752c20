import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { required } from "../../src/core/collections.js";
import { Run } from "../../src/core/run.js";
import { sha256 } from "../../src/core/sha256.js";
import { dot, type Embedder } from "../../src/models/model.js";
import type { Layout } from "../../src/store/layout.js";
import { encodeVector } from "../../src/store/vectors/codec.js";
import type { ContentVectors, Space } from "../../src/store/vectors/rows.js";
import { WRITES } from "../../src/store/writes.js";
import { decodeText } from "../../src/text/decode.js";

/** What the search needs to know of the stored vectors, and what exact search finds among them. */
export interface Filled {
  dimensions: number;
  chunks: number;
  keys: string[];
  /** `best` has the ten nearest chunks before quantising, and any that tie with the last, each as `key:index`. */
  queries: { vector: number[]; best: string[] }[];
}

export const EMBEDDER = "benchmark";
const CHUNK = /[\s\S]{1,1200}[^\n]{0,800}/g;
const [MAX_FILE_BYTES, FILES_A_WRITE, TOP] = [1024 * 1024, 200, 10];

function* textsUnder(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && entry.name !== ".git") yield* textsUnder(path);
    else if (entry.isFile() && statSync(path).size <= MAX_FILE_BYTES)
      yield decodeText(readFileSync(path))?.text ?? "";
  }
}

/** Gives each a content without words, since vectors are kept only for contents that the index has. */
export function storeVectors(layout: Layout, space: Space, rows: readonly ContentVectors[]): void {
  const none = new Uint32Array(0);
  const contents = rows.map(({ key }) => ({
    key,
    postings: none,
    chunkLengths: none,
    nameLength: 0,
    problem: null,
  }));
  WRITES.addContents(layout, contents, 0, 0);
  WRITES.addVectors(layout, space, rows);
}

/** Embeds a folder's text into an index. Chunks are cut by size, which spares parsing it. */
export async function fill(
  { folder, most, questions }: { folder: string; most: number; questions: readonly string[] },
  embedder: Embedder,
  layout: Layout,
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
  const rows: ContentVectors[] = [];
  const flush = (): void => storeVectors(layout, { embedder: EMBEDDER, dimensions }, rows.splice(0));
  WRITES.prepare(layout, "");
  let chunks = 0;
  for (const text of textsUnder(folder)) {
    const key = sha256(text);
    if (chunks >= most) break;
    if (text === "" || keys.has(key)) continue;
    const vectors: Uint8Array[] = [];
    for (const [index, chunk] of (text.match(CHUNK) ?? []).entries()) {
      const vector = await embedder.embedQuery(chunk, run);
      vectors.push(encodeVector(vector));
      for (const query of queries) {
        const cosine = dot(query.vector, vector);
        if (cosine < (query.best[TOP - 1]?.[0] ?? -1)) continue;
        query.best.push([cosine, `${key}:${index}`]);
        query.best.sort((a, b) => b[0] - a[0]);
        query.best = query.best.filter(([each]) => each >= (query.best[TOP - 1]?.[0] ?? -1));
      }
    }
    chunks += vectors.length;
    keys.add(key);
    if (rows.push({ key, data: Buffer.concat(vectors), missing: 0 }) === FILES_A_WRITE) flush();
  }
  flush();
  const answers = queries.map(({ vector, best }) => ({
    vector: [...vector],
    best: best.map(([, id]) => id),
  }));
  return { dimensions, chunks, keys: [...keys], queries: answers };
}
