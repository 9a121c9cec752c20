import type { RetrieverName } from "../../config/names.js";
import { chunkTypeOf } from "../../core/chunk-type.js";
import { type ChunkType, type CodeSymbol, qualifiedName } from "../../core/outline.js";
import { idOf, overlaps } from "../../core/ranges.js";
import type { Sheet } from "../../pack/plan/sheet.js";
import type { Hit } from "../../rank/hits.js";
import type { Signal } from "../../rank/weights.js";
import type { KeyWords } from "../../retrieve/query/key-words.js";
import type { ScoredChange } from "../../retrieve/retriever.js";
import type { SecretGuard } from "../../secrets/guard.js";
import { commitLabel } from "../../secrets/guard.js";
import type { Corpus } from "../../snapshot/corpus.js";

export interface SearchResult {
  /** `path:start-end`, which `pack` takes as a path. */
  id: string;
  /** From the team index. `id` then starts with it, and `path` does not. */
  repo?: string;
  path: string;
  startLine: number;
  endLine: number;
  language: string;
  chunkType: ChunkType;
  /** With a phase: the kind of context that it is there as, or `match`. */
  facet?: string;
  /** Those that it defines or lies inside. */
  symbols: string[];
  content: string;
  /** The few lines of the file that best show why it was found, in order. */
  bestLines: number[];
  tokens: number;
  /** The sum of its signals. */
  score: number;
  signals: Signal[];
  /** Those that found its file. Empty if only a phase asked for it. */
  retrievers: RetrieverName[];
}

export interface SimilarCommit {
  id: string;
  /** In milliseconds. */
  time: number;
  author: string;
  subject: string;
  /** Those that were searched, by the names they have now. */
  paths: string[];
  /** From 0 to 1. */
  score: number;
}

export interface LabelledHit extends Hit {
  facet?: string;
  /** Lines that tie it to the query without holding its words. */
  lines?: readonly number[];
}

const BEST_LINES = 3;
/** Less than a word, so these decide only among lines with the same words. */
const [DEFINITION_BONUS, COMMENT_PENALTY] = [0.6, 0.3];
const COMMENT = /^\s*(\/\/|\/?\*|# |--|import |from )/;

/** `sheet` has the cleaned text, and `corpus` the original. */
export async function describeHit(
  hit: LabelledHit,
  sheet: Sheet,
  { corpus, guard, words }: { corpus: Corpus; guard: SecretGuard; words: KeyWords },
): Promise<SearchResult> {
  const { ranked, chunk, facet, score, signals } = hit;
  const { file, outline } = ranked;
  const symbols = outline.symbols.filter(
    ({ kind, line, endLine }) => kind !== "block" && overlaps(chunk, { startLine: line, endLine }),
  );
  // A heading above the chunk is shown as a symbol, and can be any text.
  for (const symbol of symbols.filter(({ line }) => line < chunk.startLine)) {
    const from = { startLine: symbol.line, endLine: symbol.endLine };
    await guard.checkExcerpt(file.path, qualifiedName(symbol), from, () => corpus.text(file));
  }
  const content = sheet.lines.slice(chunk);
  return {
    id: idOf(file.path, chunk),
    path: file.path,
    startLine: chunk.startLine,
    endLine: chunk.endLine,
    language: file.language,
    chunkType: chunkTypeOf(file.path, chunk),
    ...(facet && { facet }),
    symbols: [...new Set(symbols.map((symbol) => guard.clean(qualifiedName(symbol))))],
    content,
    bestLines: bestLinesOf(hit, content, symbols, words),
    tokens: sheet.linesCost(chunk),
    score,
    signals,
    retrievers: ranked.retrievers,
  };
}

function bestLinesOf(
  hit: LabelledHit,
  content: string,
  symbols: readonly CodeSymbol[],
  words: KeyWords,
): number[] {
  const defining = new Set(symbols.filter(({ kind }) => kind !== "property").map(({ line }) => line));
  const lines = content.split("\n").flatMap((text, index) => {
    const line = hit.chunk.startLine + index;
    const match = words.weigh(text) + (hit.lines?.includes(line) ? 1.5 : 0);
    const bonus = defining.has(line) ? DEFINITION_BONUS : -COMMENT_PENALTY * Number(COMMENT.test(text));
    return text.trim() === "" ? [] : { line, match, worth: match + bonus };
  });
  const matching = lines.filter(({ match }) => match > 0);
  return (matching.length > 0 ? matching : lines)
    .sort((a, b) => b.worth - a.worth)
    .slice(0, BEST_LINES)
    .map(({ line }) => line)
    .sort((a, b) => a - b);
}

export function describeCommit(change: ScoredChange, guard: SecretGuard): SimilarCommit {
  const { id, time, paths, score } = change;
  const [author, subject] = [
    guard.pass(commitLabel(id), change.author),
    guard.pass(commitLabel(id), change.subject),
  ];
  return { id, time, author, subject, paths: [...paths], score };
}
