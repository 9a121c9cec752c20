import type { RetrieverName } from "../../config/names.js";
import { chunkTypeOf } from "../../core/chunk-type.js";
import type { LineRange, SymbolKind } from "../../core/outline.js";
import { type ChunkType, qualifiedName } from "../../core/outline.js";
import { idOf } from "../../core/ranges.js";
import type { Hit } from "../../rank/hits.js";
import type { ScoredFile } from "../../rank/ranked-file.js";
import type { Signal } from "../../rank/weights.js";
import type { KeyWords } from "../../retrieve/query/key-words.js";
import type { ScoredChange } from "../../retrieve/retriever.js";
import type { SecretGuard } from "../../secrets/guard.js";
import { commitLabel } from "../../secrets/guard.js";
import type { DocumentFeatures } from "../../snapshot/features.js";
import type { ShownFile } from "./shown-files.js";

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

export interface LabelledHit extends Hit<ScoredFile> {
  facet?: string;
  /** Lines that tie it to the query without holding its words. */
  lines?: readonly number[];
}

const BEST_LINES = 3;
/** Less than a word, so these decide only among lines with the same words. */
const [DEFINITION_BONUS, COMMENT_PENALTY] = [0.6, 0.3];
const COMMENT = /^\s*(\/\/|\/?\*|# |--|import |from )/;

/** A symbol that a chunk defines or lies inside. */
interface ChunkSymbol extends LineRange {
  name: string;
  kind: SymbolKind;
}

/** Reports the secrets that the result shows. */
export async function describeHit(
  { hit, tokens }: { hit: LabelledHit; tokens: number },
  shown: ShownFile,
  { guard, words }: { guard: SecretGuard; words: KeyWords },
): Promise<SearchResult> {
  const { ranked, chunk, facet, score, signals } = hit;
  const { file, features } = shown.candidate;
  const symbols = symbolsIn(features, chunk);
  guard.checkFound(file.path, features.secrets, [chunk]);
  if (features.outlineHasSecrets) {
    for (const symbol of symbols) {
      // A heading above the chunk is shown as a symbol, and can be any text.
      if (symbol.startLine < chunk.startLine)
        await guard.checkExcerpt(file.path, symbol.name, symbol, () => shown.candidate.text());
      symbol.name = guard.clean(symbol.name);
    }
  }
  const content = shown.contentOf(chunk);
  return {
    id: idOf(file.path, chunk),
    path: file.path,
    startLine: chunk.startLine,
    endLine: chunk.endLine,
    language: file.language,
    chunkType: chunkTypeOf(file.path, chunk),
    ...(facet && { facet }),
    symbols: [...new Set(symbols.map(({ name }) => name))],
    content,
    bestLines: bestLinesOf(hit, content, symbols, words),
    tokens,
    score,
    signals,
    retrievers: ranked.retrievers,
  };
}

function symbolsIn(features: DocumentFeatures, chunk: LineRange): ChunkSymbol[] {
  const { symbolLines, symbolEndLines } = features.columns;
  const symbols: ChunkSymbol[] = [];
  for (let at = 0; at < symbolLines.length; at++) {
    const startLine = symbolLines[at] as number;
    const endLine = symbolEndLines[at] as number;
    if (startLine > chunk.endLine || endLine < chunk.startLine || features.kindOf(at) === "block") continue;
    const name = qualifiedName({ name: features.nameOf(at), parent: features.parentOf(at) });
    symbols.push({ name, kind: features.kindOf(at), startLine, endLine });
  }
  return symbols;
}

function bestLinesOf(
  hit: LabelledHit,
  content: string,
  symbols: readonly ChunkSymbol[],
  words: KeyWords,
): number[] {
  const defining = new Set(
    symbols.filter(({ kind }) => kind !== "property").map(({ startLine }) => startLine),
  );
  const lines = content
    .split("\n")
    .map((text, index) => {
      const line = hit.chunk.startLine + index;
      return { line, text, match: words.weigh(text) + (hit.lines?.includes(line) ? 1.5 : 0) };
    })
    .filter(({ text }) => text.trim() !== "");
  const matching = lines.filter(({ match }) => match > 0);
  return (matching.length > 0 ? matching : lines)
    .map(({ line, text, match }) => {
      const bonus = defining.has(line) ? DEFINITION_BONUS : -COMMENT_PENALTY * Number(COMMENT.test(text));
      return { line, worth: match + bonus };
    })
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
