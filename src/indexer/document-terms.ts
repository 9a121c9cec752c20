import { NumberList } from "../core/numbers.js";
import type { Outline, SymbolKind } from "../core/outline.js";
import { termId } from "../snapshot/postings/term-ids.js";
import { Lines } from "../text/lines.js";
import { foldName, termsOfText, termsOfWord } from "../text/terms.js";
import { WordTally } from "../text/word-tally.js";

/** The search terms of one document. */
export interface DocumentTerms {
  /** The postings in the in-memory layout of `postings/format.ts`, with the document number left at 0. */
  postings: Uint32Array;
  /** The number of terms in each chunk. */
  chunkLengths: Uint32Array;
  /** The number of terms in the names that the document defines. */
  nameLength: number;
  /** Why the document's outline may lack symbols. */
  problem: string | null;
}

/** These kinds of symbol are not indexed as definitions: a section that is titled `Cart` does not define `Cart`. */
const UNNAMED_KINDS: ReadonlySet<SymbolKind> = new Set(["block", "property", "heading"]);

let tally: WordTally | undefined;

/** The postings of one file: its words chunk by chunk, and the names it defines. */
export function termsOfDocument(text: string, outline: Outline): DocumentTerms {
  if (!tally || tally.isFull)
    tally = new WordTally((word) => termsOfWord(word).map((term) => termId("text", term)));
  const [lines, postings] = [new Lines(text), new NumberList()];
  const chunkLengths = new Uint32Array(outline.chunks.length);
  for (const [chunk, { startLine, endLine }] of outline.chunks.entries()) {
    tally.addText(text, lines.offsetOf(startLine), lines.offsetOf(endLine + 1));
    chunkLengths[chunk] = flush(tally, chunk, postings);
  }

  const names = outline.symbols.filter(({ kind }) => !UNNAMED_KINDS.has(kind));
  for (const { name } of names) for (const term of termsOfText(name)) tally.add(termId("name", term) | 0);
  const nameLength = flush(tally, 0, postings);
  for (const { name } of names) tally.add(termId("definition", foldName(name)) | 0);
  flush(tally, 0, postings);
  return {
    postings: new Uint32Array(postings.filled),
    chunkLengths,
    nameLength,
    problem: outline.problem ?? null,
  };
}

/** Moves the counts to `postings`, and returns their total. */
function flush(counts: WordTally, chunk: number, postings: NumberList): number {
  let total = 0;
  counts.drain((id, count) => {
    postings.push(id);
    postings.push(0);
    postings.push(chunk);
    postings.push(count);
    total += count;
  });
  return total;
}
