import { sum } from "../../core/collections.js";
import { NumberList } from "../../core/numbers.js";
import type { Connection } from "../sqlite.js";
import { type Block, decodeBlock } from "./blocks.js";
import { createSegment, insertBlocks } from "./segments.js";

interface Segment {
  id: number;
  stored: number;
  alive: number;
}

/** A merge is one transaction, and other writers wait for it. */
const MAX_MERGED_POSTINGS = 40_000_000;
/** A segment joins a merge unless it is this many times as large as all the smaller ones together. */
const GROWTH = 3;
const LEAST_MERGED = 4;
/** About this many postings are sorted at a time. More would not fit in the processor's cache. */
const POSTINGS_A_PASS = 200_000;
const TERM_IDS = 2 ** 32;

/** Rewrites one segment that is mostly dead, or merges some. False if there was no need. */
export function mergeSegments(index: Connection): boolean {
  const segments = index.all<Segment>(
    "SELECT id, posting_count AS stored, alive FROM segments ORDER BY alive, id",
  );
  const wasteful = segments.find(({ stored, alive }) => alive * 2 < stored);
  const chosen = wasteful ? [wasteful] : smallest(segments);
  if (chosen.length > 0) merge(index, chosen);
  return chosen.length > 0;
}

/** A query looks into every segment, so their sizes are kept far apart, which keeps them few. */
function smallest(segments: readonly Segment[]): Segment[] {
  let [total, count] = [0, 0];
  for (const [at, { alive }] of segments.entries()) {
    if (total + alive > MAX_MERGED_POSTINGS) break;
    if (alive <= total * GROWTH) count = at + 1;
    total += alive;
  }
  return count >= LEAST_MERGED ? segments.slice(0, count) : [];
}

/** Terms are hashes, so equal ranges of them hold about equally many postings. */
function merge(index: Connection, segments: readonly Segment[]): void {
  const count = sum(segments, ({ alive }) => alive);
  const target = createSegment(index, count);
  const ids = segments.flatMap(({ id }) =>
    index.all<{ id: number }>("SELECT id FROM contents WHERE segment = ?", id).map((row) => row.id),
  );
  const isAlive = new Uint8Array(ids.reduce((last, id) => Math.max(last, id), 0) + 1);
  for (const id of ids) isAlive[id] = 1;
  const width = Math.ceil(TERM_IDS / Math.ceil(count / POSTINGS_A_PASS));
  const postings = new NumberList();
  for (let start = 0; count > 0 && start < TERM_IDS; start += width) {
    postings.length = 0;
    for (const block of segments.flatMap(({ id }) => takeBlocks(index, id, start + width))) {
      decodeBlock(block, "all", (term, content, chunk, times) => {
        if (term < start || term >= start + width || !isAlive[content]) return;
        postings.push(term);
        postings.push(content);
        postings.push(chunk);
        postings.push(times);
      });
    }
    insertBlocks(index, target, new Uint32Array(postings.values.buffer, 0, postings.length));
  }
  for (const { id } of segments) {
    index.run("UPDATE contents SET segment = ? WHERE segment = ?", target, id);
    index.run("DELETE FROM postings WHERE segment = ?", id);
    index.run("DELETE FROM segments WHERE id = ?", id);
  }
}

/** Deletes them as it goes, so that the new blocks take their pages. The last stays, as it may reach past `end`. */
function takeBlocks(index: Connection, segment: number, end: number): Block[] {
  const condition = "WHERE segment = ? AND first_term < ?";
  const sql = `SELECT first_term AS firstTerm, block AS bytes FROM postings ${condition} ORDER BY first_term`;
  const blocks = index.all<Block>(sql, segment, end);
  index.run(`DELETE FROM postings ${condition}`, segment, blocks.at(-1)?.firstTerm ?? 0);
  return blocks;
}
