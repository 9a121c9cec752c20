import { sum } from "../../core/collections.js";
import type { Connection } from "../sqlite.js";
import { encodeBlocks, POSTING_WIDTH } from "./blocks.js";

/** The most postings that are held in memory to be sorted. */
export const SEGMENT_POSTINGS = 500_000;

/** One distinct file content, ready to be searched. */
export interface IndexedContent {
  key: string;
  /** As `blocks.ts` lays them out, with the content left at 0. */
  postings: Uint32Array;
  /** The number of terms in each chunk. */
  chunkLengths: Uint32Array;
  /** The number of terms in the names it defines. */
  nameLength: number;
  /** Its outline's problem. */
  problem: string | null;
}

/** Adds contents as one new segment, unless they are there already. If `keptUntil` is 0, the working tree has them. */
export function addSegment(
  database: Connection,
  contents: readonly IndexedContent[],
  keptUntil: number,
): void {
  const fresh = contents.filter(({ key }) => !database.get("SELECT 1 FROM contents WHERE key = ?", key));
  const segment = createSegment(database, sum(fresh, ({ postings }) => postings.length) / POSTING_WIDTH);
  const rows = fresh.map((content) => {
    const { key, postings, nameLength, problem } = content;
    const id = database.run(
      `INSERT INTO contents (key, segment, posting_count, name_length, chunk_lengths, problem, live, kept_until)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      key,
      segment,
      postings.length / POSTING_WIDTH,
      nameLength,
      storedLengths(content),
      problem,
      Number(keptUntil === 0),
      keptUntil,
    );
    return { id, postings };
  });
  insertBlocks(database, segment, joinPostings(rows));
}

export function storedLengths({ chunkLengths }: IndexedContent): Uint8Array {
  return new Uint8Array(chunkLengths.buffer, chunkLengths.byteOffset, chunkLengths.byteLength);
}

/** One after another, each with its content's id filled in. */
export function joinPostings(contents: readonly { id: number; postings: Uint32Array }[]): Uint32Array {
  const all = new Uint32Array(sum(contents, ({ postings }) => postings.length));
  let end = 0;
  for (const { id, postings } of contents) {
    all.set(postings, end);
    for (const last = end + postings.length; end < last; end += POSTING_WIDTH) all[end + 1] = id;
  }
  return all;
}

/** Contents without a single term belong to segment 0, which is never stored. */
export function createSegment(database: Connection, postings: number): number {
  const sql = "INSERT INTO segments (posting_count, alive) VALUES (?, ?)";
  return postings === 0 ? 0 : database.run(sql, postings, postings);
}

export function insertBlocks(database: Connection, segment: number, postings: Uint32Array): void {
  for (const { firstTerm, bytes } of encodeBlocks(postings)) {
    database.run(
      "INSERT INTO postings (segment, first_term, block) VALUES (?, ?, ?)",
      segment,
      firstTerm,
      bytes,
    );
  }
}
