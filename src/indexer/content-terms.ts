import type { Outline, SymbolKind } from "../core/outline.js";
import type { IndexedContent } from "../store/postings/segments.js";
import { termId } from "../store/postings/term-ids.js";
import { Lines } from "../text/lines.js";
import { isEarlierPack } from "../text/pack-mark.js";
import { foldName, forEachWord, termsOfText, termsOfWord } from "../text/terms.js";

export type ContentTerms = Omit<IndexedContent, "key">;

/** A file is not found by these names: a section that is titled `Cart` does not define it. */
const UNNAMED_KINDS: ReadonlySet<SymbolKind> = new Set(["block", "property", "heading"]);

/** Splitting and stemming is the slow part, and code repeats its words. */
const idsByWord = new Map<string, number[]>();
const MAX_REMEMBERED_WORDS = 100_000;

function idsOf(word: string): number[] {
  let ids = idsByWord.get(word);
  if (ids) return ids;
  ids = termsOfWord(word).map((term) => termId("text", term));
  if (idsByWord.size >= MAX_REMEMBERED_WORDS) idsByWord.clear();
  // A copy, since a slice would keep the whole of its file alive.
  if (word.length <= 64) idsByWord.set(Buffer.from(word).toString(), ids);
  return ids;
}

/** The postings of one file: its words chunk by chunk, and the names it defines. */
export function termsOfContent(text: string, outline: Outline): ContentTerms {
  // It would match its own task, and all tasks like it, better than any source does.
  if (isEarlierPack(text)) {
    const none = new Uint32Array(0);
    return {
      postings: none,
      chunkLengths: none,
      nameLength: 0,
      problem: "an earlier pack, so it is not searched",
    };
  }
  const postings: number[] = [];
  const counts = new Map<number, number>();
  const count = (id: number): unknown => counts.set(id, (counts.get(id) ?? 0) + 1);
  /** Gives the number of terms that were counted. */
  const flush = (chunk: number): number => {
    let length = 0;
    for (const [id, times] of counts) {
      postings.push(id, 0, chunk, times);
      length += times;
    }
    counts.clear();
    return length;
  };

  const lines = new Lines(text);
  const chunkLengths = Uint32Array.from(outline.chunks, (range, chunk) => {
    forEachWord(lines.slice(range), (word) => {
      for (const id of idsOf(word)) count(id);
    });
    return flush(chunk);
  });

  const names = outline.symbols.filter(({ kind }) => !UNNAMED_KINDS.has(kind));
  for (const { name } of names) for (const term of termsOfText(name)) count(termId("name", term));
  const nameLength = flush(0);
  for (const { name } of names) count(termId("definition", foldName(name)));
  flush(0);
  return { postings: Uint32Array.from(postings), chunkLengths, nameLength, problem: outline.problem ?? null };
}
