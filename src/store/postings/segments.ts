import { groupBy, sum } from "../../core/collections.js";
import type { Connection } from "../sqlite.js";
import { type Block, decodeBlock, encodeBlocks, POSTING_WIDTH } from "./blocks.js";

/** The most postings that are held in memory to be sorted. */
export const SEGMENT_POSTINGS = 1_000_000;
/** This many segments of about one size are merged into one. */
const MERGE_WIDTH = 8;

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

interface Segment {
  id: number;
  stored: number;
  alive: number;
}

/** Adds contents as one new segment. Those that are there already are passed over. */
export function addSegment(
  database: Connection,
  contents: readonly IndexedContent[],
  keptUntil: number,
): void {
  const fresh = contents.filter(({ key }) => !database.get("SELECT 1 FROM contents WHERE key = ?", key));
  const all = new Uint32Array(sum(fresh, (content) => content.postings.length));
  const segment = createSegment(database, all);
  let end = 0;
  for (const { key, postings, chunkLengths, nameLength, problem } of fresh) {
    const id = database.run(
      `INSERT INTO contents (key, segment, posting_count, name_length, chunk_lengths, problem, kept_until)
       VALUES (?, ?, ?, ?, ?, ?, ?)`,
      key,
      segment,
      postings.length / POSTING_WIDTH,
      nameLength,
      new Uint8Array(chunkLengths.buffer, chunkLengths.byteOffset, chunkLengths.byteLength),
      problem,
      keptUntil,
    );
    all.set(postings, end);
    for (const last = end + postings.length; end < last; end += POSTING_WIDTH) all[end + 1] = id;
  }
  insertBlocks(database, segment, all);
}

/** Rewrites segments that are mostly dead, and merges the small ones that edits leave. */
export function compactSegments(database: Connection): void {
  for (;;) {
    const segments = database.all<Segment>(
      `SELECT id, posting_count AS stored, coalesce(alive, 0) AS alive FROM segments
       LEFT JOIN (SELECT segment, sum(posting_count) AS alive FROM contents GROUP BY segment) ON segment = id`,
    );
    const wasteful = segments.find(({ stored, alive }) => alive * 2 < stored);
    const small = segments.filter(({ alive }) => alive * MERGE_WIDTH <= SEGMENT_POSTINGS);
    const tiers = groupBy(small, ({ alive }) => Math.floor(Math.log(alive + 512) / Math.log(MERGE_WIDTH)));
    const crowded = [...tiers.values()].find((tier) => tier.length >= MERGE_WIDTH);
    if (wasteful) merge(database, [wasteful]);
    else if (crowded) merge(database, crowded.slice(0, MERGE_WIDTH));
    else return;
  }
}

function merge(database: Connection, segments: readonly Segment[]): void {
  const postings = new Uint32Array(sum(segments, ({ alive }) => alive) * POSTING_WIDTH);
  const target = createSegment(database, postings);
  let end = 0;
  for (const { id } of segments) {
    const rows = database.all<{ id: number }>("SELECT id FROM contents WHERE segment = ?", id);
    const alive = new Set(rows.map((row) => row.id));
    const sql = "SELECT first_term AS firstTerm, block AS bytes FROM postings WHERE segment = ?";
    for (const block of alive.size > 0 ? database.all<Block>(sql, id) : []) {
      decodeBlock(block, "all", (term, content, chunk, count) => {
        if (!alive.has(content)) return;
        postings[end++] = term;
        postings[end++] = content;
        postings[end++] = chunk;
        postings[end++] = count;
      });
    }
    database.run("UPDATE contents SET segment = ? WHERE segment = ?", target, id);
    database.run("DELETE FROM postings WHERE segment = ?", id);
    database.run("DELETE FROM segments WHERE id = ?", id);
  }
  insertBlocks(database, target, postings);
}

/** Contents without a single term belong to segment 0, which is never stored. */
function createSegment(database: Connection, postings: Uint32Array): number {
  const count = postings.length / POSTING_WIDTH;
  return count === 0 ? 0 : database.run("INSERT INTO segments (posting_count) VALUES (?)", count);
}

function insertBlocks(database: Connection, segment: number, postings: Uint32Array): void {
  for (const { firstTerm, bytes } of encodeBlocks(postings)) {
    database.run(
      "INSERT INTO postings (segment, first_term, block) VALUES (?, ?, ?)",
      segment,
      firstTerm,
      bytes,
    );
  }
}
