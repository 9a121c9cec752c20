import { NumberList } from "../core/numbers.js";
import type { Outline, SymbolKind } from "../core/outline.js";
import { termId } from "../snapshot/postings/term-ids.js";
import { Lines } from "../text/lines.js";
import { foldName, termsOfText } from "../text/terms.js";
import { TermTally } from "./term-tally.js";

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

let tally: TermTally | undefined;

/** The postings of one file: its words chunk by chunk, and the names it defines. */
export function termsOfDocument(text: string, outline: Outline): DocumentTerms {
  if (!tally || tally.words.isFull) tally = new TermTally();
  const [lines, postings] = [new Lines(text), new NumberList()];
  const chunkLengths = new Uint32Array(outline.chunks.length);
  for (const [chunk, { startLine, endLine }] of outline.chunks.entries()) {
    tally.words.addText(text, lines.offsetOf(startLine), lines.offsetOf(endLine + 1));
    chunkLengths[chunk] = tally.flush(chunk, postings);
  }

  const names = outline.symbols.filter(({ kind }) => !UNNAMED_KINDS.has(kind));
  for (const { name } of names) for (const term of termsOfText(name)) tally.addId(termId("name", term));
  const nameLength = tally.flush(0, postings);
  for (const { name } of names) tally.addId(termId("definition", foldName(name)));
  tally.flush(0, postings);
  return {
    postings: new Uint32Array(postings.filled),
    chunkLengths,
    nameLength,
    problem: outline.problem ?? null,
  };
}
