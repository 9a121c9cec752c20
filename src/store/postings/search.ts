import type { TermQuery } from "../../core/corpus.js";
import type { Connection } from "../sqlite.js";
import { type Block, decodeBlock } from "./blocks.js";
import { type ContentMatches, type Document, type Hit, scoreDocuments } from "./scoring.js";
import { termId } from "./term-ids.js";

/** The keys of some contents, and whether each is source code. */
export type Searched = ReadonlyMap<string, boolean>;

/**
 * Scores the contents that `keys` names. Only they count towards the statistics, so the scores are
 * those of an index that holds nothing else. Undefined when one of them is not in the index.
 */
export function searchContents(
  database: Connection,
  keys: Searched,
  query: TermQuery,
): ContentMatches | undefined {
  const documents = loadDocuments(database, keys);
  if (documents.size < keys.size) return undefined;
  const segments = database.all<{ id: number }>("SELECT id FROM segments").map(({ id }) => id);
  return scoreDocuments([...documents.values()], query, (field, term) =>
    findHits(database, segments, termId(field, term), documents),
  );
}

function loadDocuments(database: Connection, keys: Searched): Map<number, Document> {
  const rows = database.all<{ id: number; key: string; nameLength: number; lengths: Uint8Array }>(
    "SELECT id, key, name_length AS nameLength, chunk_lengths AS lengths FROM contents",
  );
  const documents = new Map<number, Document>();
  for (const { id, key, nameLength, lengths } of rows) {
    const isSource = keys.get(key);
    if (isSource === undefined) continue;
    const chunkLengths = new Uint32Array(new Uint8Array(lengths).buffer);
    const textLength = chunkLengths.reduce((total, length) => total + length, 0);
    documents.set(id, { key, chunkLengths, textLength, nameLength, isSource });
  }
  return documents;
}

function findHits(
  database: Connection,
  segments: readonly number[],
  term: number,
  documents: ReadonlyMap<number, Document>,
): Hit[] {
  const hits: Hit[] = [];
  let hit: Hit | undefined;
  for (const segment of segments) {
    const block = database.get<Block>(
      `SELECT first_term AS firstTerm, block AS bytes FROM postings
       WHERE segment = ? AND first_term <= ? ORDER BY first_term DESC LIMIT 1`,
      segment,
      term,
    );
    if (!block) continue;
    decodeBlock(block, term, (_term, content, chunk, count) => {
      const document = documents.get(content);
      if (!document) return;
      if (hit?.document !== document) {
        hit = { document, total: 0, chunks: [] };
        hits.push(hit);
      }
      hit.total += count;
      hit.chunks.push(chunk, count);
    });
  }
  return hits;
}
