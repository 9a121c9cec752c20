import { getOrCreate, sum } from "../../core/collections.js";
import type { Candidate, TermMatches, TermQuery, TermScores } from "../../core/corpus.js";
import { bm25, density, inverseFrequency } from "../../text/bm25.js";
import type { Field } from "./term-ids.js";

/** One distinct file content. Lengths count terms. */
export interface Document {
  key: string;
  chunkLengths: Uint32Array;
  textLength: number;
  nameLength: number;
  /** Whether it is source code, and not a test, a document or data. */
  isSource: boolean;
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
  scores: (TermScores & { chunks: number[] })[];
  defines: string[];
}

/** Scores chunks, whole texts and defined names. Each term's postings are read once for all readings. */
export function scoreDocuments(
  documents: readonly Document[],
  { readings, names }: TermQuery,
  hitsOf: (field: Field, term: string) => Hit[],
): ContentMatches {
  const sources = documents.filter(({ isSource }) => isSource);
  const chunkCount = sum(documents, ({ chunkLengths }) => chunkLengths.length);
  const textLength = sum(documents, (document) => document.textLength);
  const nameLength = sum(documents, (document) => document.nameLength);
  const sourceLength =
    sum(sources, (document) => document.textLength) / sources.length || textLength / documents.length;
  const contents = new Map<string, Tally>();
  const rarity = new Map<string, number>();
  const untouched = (): Tally => ({
    scores: readings.map(() => ({ chunks: [], text: 0, names: 0, density: 0, share: 0 })),
    defines: [],
  });
  const tallyOf = ({ key }: Document): Tally => getOrCreate(contents, key, untouched);

  for (const term of new Set(readings.flatMap((reading) => [...reading.keys()]))) {
    const hits = hitsOf("text", term);
    if (hits.length === 0) continue;
    const weights = readings.flatMap((reading, at) =>
      reading.has(term) ? { at, weight: reading.get(term) ?? 0 } : [],
    );
    const inSource = hits.filter(({ document }) => document.isSource);
    const occurrences = sum(inSource, ({ total }) => total);
    const amongSources = inverseFrequency(inSource.length, sources.length);
    const amongFiles = inverseFrequency(hits.length, documents.length);
    const amongChunks = inverseFrequency(
      sum(hits, ({ chunks }) => chunks.length / 2),
      chunkCount,
    );
    rarity.set(term, amongChunks);
    for (const { document, total, chunks } of hits) {
      const tally = tallyOf(document);
      for (const { at, weight } of weights) {
        const scores = tally.scores[at] as Tally["scores"][number];
        scores.text +=
          weight * amongFiles * bm25(total, (document.textLength * documents.length) / textLength);
        scores.density += weight * amongSources * density(total, document.textLength / sourceLength);
        scores.share += weight * Math.min(1, total / (occurrences + 2));
        if (scores.chunks.length === 0) scores.chunks = new Array(document.chunkLengths.length).fill(0);
        for (let i = 0; i < chunks.length; i += 2) {
          const chunk = chunks[i] as number;
          const length = ((document.chunkLengths[chunk] as number) * chunkCount) / textLength;
          (scores.chunks[chunk] as number) += weight * amongChunks * bm25(chunks[i + 1] as number, length);
        }
      }
    }
    const named = hitsOf("name", term);
    const amongNames = inverseFrequency(named.length, documents.length);
    for (const { document, total } of named) {
      const worth = amongNames * bm25(total, (document.nameLength * documents.length) / nameLength);
      for (const { at, weight } of weights)
        (tallyOf(document).scores[at] as TermScores).names += weight * worth;
    }
  }
  for (const name of names)
    for (const { document } of hitsOf("definition", name)) tallyOf(document).defines.push(name);
  return { contents, rarity };
}
