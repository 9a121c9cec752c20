import { sum } from "../../core/collections.js";
import type { Candidate, TermQuery } from "../../core/corpus.js";
import { bm25, inverseFrequency } from "../../text/bm25.js";
import type { Connection } from "../sqlite.js";
import { type Block, decodeBlock } from "./blocks.js";
import { type Field, termId } from "./term-ids.js";

export type ContentScores = Omit<Candidate, "file">;

interface Document extends ContentScores {
  key: string;
  chunkScores: Float64Array;
  chunkLengths: Uint32Array;
  textLength: number;
  nameLength: number;
}

/** A term's occurrences in one document. */
interface Hit {
  document: Document;
  total: number;
  /** Pairs of a chunk and a count. */
  chunks: number[];
}

const UNSCORED = new Float64Array(0);

/**
 * Scores the contents that `keys` names. Only they count towards the statistics, so the scores are
 * those of an index that holds nothing else. Undefined when one of them is not in the index.
 */
export function searchContents(
  database: Connection,
  keys: ReadonlySet<string>,
  query: TermQuery,
): Map<string, ContentScores> | undefined {
  const documents = loadDocuments(database, keys);
  if (documents.size < keys.size) return undefined;
  const totals = { chunks: 0, text: 0, names: 0 };
  for (const { chunkLengths, textLength, nameLength } of documents.values()) {
    totals.chunks += chunkLengths.length;
    totals.text += textLength;
    totals.names += nameLength;
  }

  const segments = database.all<{ id: number }>("SELECT id FROM segments").map(({ id }) => id);
  const matched = new Map<string, ContentScores>();
  const hitsOf = (field: Field, term: string): Hit[] => {
    const hits = findHits(database, segments, termId(field, term), documents);
    for (const { document } of hits) matched.set(document.key, document);
    return hits;
  };

  for (const [term, weight] of query.terms) {
    const hits = hitsOf("text", term);
    const inFiles = weight * inverseFrequency(hits.length, documents.size);
    const chunksHit = sum(hits, ({ chunks }) => chunks.length / 2);
    const inChunks = weight * inverseFrequency(chunksHit, totals.chunks);
    for (const { document, total, chunks } of hits) {
      document.textScore += inFiles * bm25(total, (document.textLength * documents.size) / totals.text);
      if (document.chunkScores === UNSCORED)
        document.chunkScores = new Float64Array(document.chunkLengths.length);
      for (let i = 0; i < chunks.length; i += 2) {
        const chunk = chunks[i] as number;
        const length = ((document.chunkLengths[chunk] ?? 0) * totals.chunks) / totals.text;
        (document.chunkScores[chunk] as number) += inChunks * bm25(chunks[i + 1] as number, length);
      }
    }
    const named = hitsOf("name", term);
    const inNames = weight * inverseFrequency(named.length, documents.size);
    for (const { document, total } of named) {
      document.nameScore += inNames * bm25(total, (document.nameLength * documents.size) / totals.names);
    }
  }
  for (const [name, weight] of query.names) {
    const hits = hitsOf("definition", name);
    for (const { document } of hits) document.definitionScore += weight / hits.length;
  }
  return matched;
}

function loadDocuments(database: Connection, keys: ReadonlySet<string>): Map<number, Document> {
  const rows = database.all<{ id: number; key: string; nameLength: number; lengths: Uint8Array }>(
    "SELECT id, key, name_length AS nameLength, chunk_lengths AS lengths FROM contents",
  );
  const documents = new Map<number, Document>();
  for (const { id, key, nameLength, lengths } of rows) {
    if (!keys.has(key)) continue;
    const chunkLengths = new Uint32Array(new Uint8Array(lengths).buffer);
    const textLength = chunkLengths.reduce((total, length) => total + length, 0);
    const scores = { chunkScores: UNSCORED, textScore: 0, nameScore: 0, definitionScore: 0 };
    documents.set(id, { key, chunkLengths, textLength, nameLength, ...scores });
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
