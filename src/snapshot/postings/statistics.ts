import { SOURCE } from "../../core/file-role.js";
import { type DocumentMap, NONE } from "../documents.js";
import type { FileTable } from "../file-table.js";
import type { Segment } from "../segment.js";

/** The statistics that BM25 needs about a snapshot's documents. The columns are indexed by original file. */
export interface Statistics {
  textLengths: Int32Array;
  nameLengths: Int32Array;
  chunkCounts: Int32Array;
  /** Whether any file with the document is source code, and not a test, prose or data. */
  isSource: Uint8Array;
  totals: Record<"documents" | "sources" | "chunks" | "text" | "sourceText" | "names", number>;
  sampling?: Sampling;
}

/** The factors that scale a sample's counts up to the whole repository. */
export interface SamplingFactors {
  documents: number;
  words: number;
}

/** The factors for the whole text, and for each term. */
export interface Sampling extends SamplingFactors {
  terms: Map<string, SamplingFactors>;
}

export function statisticsOf({ roles }: FileTable, { keys, used }: DocumentMap<Segment>): Statistics {
  const count = roles.length;
  const isSource = new Uint8Array(count);
  for (let file = 0; file < count; file++)
    if (roles[file] === SOURCE) isSource[keys.originals[file] as number] = 1;
  const [textLengths, nameLengths, chunkCounts] = [
    new Int32Array(count),
    new Int32Array(count),
    new Int32Array(count),
  ];
  let [documents, sources, chunks, text, sourceText, names] = [0, 0, 0, 0, 0, 0];
  for (const { segment, files } of used) {
    const { textLengths: texts, nameLengths: ownNames, chunkStarts: starts } = segment;
    for (let document = 0; document < files.length; document++) {
      const file = files[document] as number;
      if (file === NONE) continue;
      const length = texts[document] as number;
      textLengths[file] = length;
      nameLengths[file] = ownNames[document] as number;
      chunkCounts[file] = (starts[document + 1] as number) - (starts[document] as number);
      documents++;
      chunks += chunkCounts[file] as number;
      text += length;
      names += ownNames[document] as number;
      sources += isSource[file] as number;
      sourceText += (isSource[file] as number) * length;
    }
  }
  const totals = { documents, sources, chunks, text, sourceText, names };
  return { textLengths, nameLengths, chunkCounts, isSource, totals };
}

/** Scales the statistics of a sample up to the whole repository. */
export function scaled(statistics: Statistics, sampling: Sampling | undefined): Statistics {
  if (!sampling) return statistics;
  const [own, { documents, words }] = [statistics.totals, sampling];
  const totals = {
    documents: own.documents * documents,
    sources: own.sources * documents,
    chunks: own.chunks * words,
    text: own.text * words,
    sourceText: own.sourceText * words,
    names: own.names * words,
  };
  return { ...statistics, totals, sampling };
}
