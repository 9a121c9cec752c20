import { getOrCreate, sum } from "../../core/collections.js";
import type { Candidate, TermMatches, TermQuery } from "../../core/corpus.js";
import { bm25, inverseFrequency } from "../../text/bm25.js";
import type { Field } from "./term-ids.js";

/** One distinct file content. Lengths count terms. */
export interface Document {
  key: string;
  chunkLengths: Uint32Array;
  textLength: number;
  nameLength: number;
}

/** A term's occurrences in one document. */
export interface Hit {
  document: Document;
  total: number;
  /** Pairs of a chunk and a count. */
  chunks: number[];
}

export interface ContentMatches extends Pick<TermMatches, "rarity"> {
  /** By key. */
  contents: ReadonlyMap<string, Omit<Candidate, "file">>;
}

interface Tally {
  scores: { chunks: number[]; text: number; names: number }[];
  defines: string[];
}

/** BM25 of chunks, of whole texts and of defined names. Each term's postings are read once for all readings. */
export function scoreDocuments(
  documents: readonly Document[],
  { readings, names }: TermQuery,
  hitsOf: (field: Field, term: string) => Hit[],
): ContentMatches {
  const chunkCount = sum(documents, ({ chunkLengths }) => chunkLengths.length);
  const textLength = sum(documents, (document) => document.textLength);
  const nameLength = sum(documents, (document) => document.nameLength);
  const contents = new Map<string, Tally>();
  const rarity = new Map<string, number>();
  const untouched = (): Tally => ({
    scores: readings.map(() => ({ chunks: [], text: 0, names: 0 })),
    defines: [],
  });
  const tallyOf = ({ key }: Document): Tally => getOrCreate(contents, key, untouched);

  for (const term of new Set(readings.flatMap((reading) => [...reading.keys()]))) {
    const weights = readings.map((reading) => reading.get(term) ?? 0);
    const hits = hitsOf("text", term);
    if (hits.length === 0) continue;
    const inFiles = inverseFrequency(hits.length, documents.length);
    const inChunks = inverseFrequency(
      sum(hits, ({ chunks }) => chunks.length / 2),
      chunkCount,
    );
    rarity.set(term, inChunks);
    for (const { document, total, chunks } of hits) {
      const worth = inFiles * bm25(total, (document.textLength * documents.length) / textLength);
      for (const [reading, scores] of tallyOf(document).scores.entries()) {
        const weight = weights[reading] as number;
        if (weight === 0) continue;
        scores.text += weight * worth;
        if (scores.chunks.length === 0) scores.chunks = new Array(document.chunkLengths.length).fill(0);
        for (let i = 0; i < chunks.length; i += 2) {
          const chunk = chunks[i] as number;
          const length = ((document.chunkLengths[chunk] as number) * chunkCount) / textLength;
          (scores.chunks[chunk] as number) += weight * inChunks * bm25(chunks[i + 1] as number, length);
        }
      }
    }
    const named = hitsOf("name", term);
    const inNames = inverseFrequency(named.length, documents.length);
    for (const { document, total } of named) {
      const worth = inNames * bm25(total, (document.nameLength * documents.length) / nameLength);
      for (const [reading, scores] of tallyOf(document).scores.entries())
        scores.names += (weights[reading] as number) * worth;
    }
  }
  for (const name of names)
    for (const { document } of hitsOf("definition", name)) tallyOf(document).defines.push(name);
  return { contents, rarity };
}
