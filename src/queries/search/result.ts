import type { RetrieverName } from "../../config/names.js";
import { chunkTypeOf } from "../../core/chunk-type.js";
import type { LineRange, SymbolKind } from "../../core/outline.js";
import { type ChunkType, qualifiedName } from "../../core/outline.js";
import { coversLine, idOf } from "../../core/ranges.js";
import { lastName } from "../../graph/unit.js";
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
  /** Set for a result from the team index. `id` then starts with the repository, and `path` does not. */
  repo?: string;
  path: string;
  startLine: number;
  endLine: number;
  language: string;
  chunkType: ChunkType;
  /** Set in a phase: the kind of context that the result provides, or `match`. */
  facet?: string;
  /** The symbols that the chunk defines or lies inside. */
  symbols: string[];
  /** The symbol that the chunk was found for. `path#symbol` selects it. */
  symbol?: string;
  content: string;
  /** The line to open the file on. */
  line: number;
  /** The few lines of the file that best show why it was found, in order. */
  bestLines: number[];
  tokens: number;
  /** The sum of its signals. */
  score: number;
  signals: Signal[];
  /** The retrievers that found the file. The list is empty if only a phase asked for the file. */
  retrievers: RetrieverName[];
}

export interface SimilarCommit {
  id: string;
  /** In milliseconds. */
  time: number;
  author: string;
  subject: string;
  /** The commit's paths that were searched, under their current names. */
  paths: string[];
  /** From 0 to 1. */
  score: number;
}

export interface LabelledHit extends Hit<ScoredFile> {
  facet?: string;
  /** Lines that are relevant to the query although they lack its words. */
  lines?: readonly number[];
}

const BEST_LINES = 3;
/** These are smaller than a word's weight, so they only break ties between lines with the same words. */
const [DEFINITION_BONUS, COMMENT_PENALTY] = [0.6, 0.3];
const COMMENT = /^\s*(\/\/|\/?\*|# |--|import |from )/;

/** A symbol that a chunk defines or lies inside. */
interface ChunkSymbol extends LineRange {
  name: string;
  kind: SymbolKind;
}

interface RankedLine {
  line: number;
  isComment: boolean;
}

/** Builds a hit's result and reports the secrets that it shows. `names` are the query's words as typed. */
export async function describeHit(
  { hit, tokens }: { hit: LabelledHit; tokens: number },
  shown: ShownFile,
  { guard, words, names }: { guard: SecretGuard; words: KeyWords; names: ReadonlySet<string> },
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
  const lines = linesByWorth(hit, content, symbols, words);
  const { symbol, line } = subjectOf(
    symbols,
    lines.length > 0 ? lines : [{ line: chunk.startLine, isComment: false }],
    names,
  );
  return {
    id: idOf(file.path, chunk),
    path: file.path,
    startLine: chunk.startLine,
    endLine: chunk.endLine,
    language: file.language,
    chunkType: chunkTypeOf(file.path, chunk),
    ...(facet && { facet }),
    symbols: [...new Set(symbols.map(({ name }) => name))],
    ...(symbol && { symbol: symbol.name }),
    content,
    line,
    bestLines: lines
      .slice(0, BEST_LINES)
      .map(({ line }) => line)
      .sort((a, b) => a - b),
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

/**
 * Picks the symbol and line that a result is about: the symbol that the query names, or else the innermost symbol at
 * the best line.
 */
function subjectOf(
  symbols: readonly ChunkSymbol[],
  lines: readonly RankedLine[],
  names: ReadonlySet<string>,
): { symbol?: ChunkSymbol; line: number } {
  const best = lines[0] as RankedLine;
  const main = symbols.filter(({ kind }) => kind !== "property");
  const namedParts = ({ name }: ChunkSymbol): number =>
    names.has(lastName(name)) ? name.split(".").filter((part) => names.has(part)).length : 0;
  // In "how does Cart round", the class is only where to look.
  const [named] = main
    .filter(
      (each) =>
        namedParts(each) > 0 &&
        (names.size === 1 || !main.some((other) => other.name.startsWith(`${each.name}.`))),
    )
    .sort((a, b) => namedParts(b) - namedParts(a) || b.name.length - a.name.length);
  if (named) {
    const own = lines.filter(({ line }) => coversLine([named], line)).map(({ line }) => line);
    return {
      symbol: named,
      line: names.size === 1 && own.length > 0 ? Math.min(...own) : (own[0] ?? best.line),
    };
  }
  const around = main.findLast((each) => coversLine([each], best.line));
  const next = main.find(({ startLine }) => startLine > best.line);
  // A comment outside a body describes what follows it.
  const isOfNext = best.isComment && next && (!around || next.name.startsWith(`${around.name}.`));
  return { symbol: isOfNext ? next : around, line: best.line };
}

/** Ranks a chunk's lines by how well they match the query, best first. */
function linesByWorth(
  hit: LabelledHit,
  content: string,
  symbols: readonly ChunkSymbol[],
  words: KeyWords,
): RankedLine[] {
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
      const isComment = !defining.has(line) && COMMENT.test(text);
      const bonus = defining.has(line) ? DEFINITION_BONUS : -COMMENT_PENALTY * Number(isComment);
      return { line, isComment, worth: match + bonus };
    })
    .sort((a, b) => b.worth - a.worth);
}

export function describeCommit(change: ScoredChange, guard: SecretGuard): SimilarCommit {
  const { id, time, paths, score } = change;
  const [author, subject] = [
    guard.pass(commitLabel(id), change.author),
    guard.pass(commitLabel(id), change.subject),
  ];
  return { id, time, author, subject, paths: [...paths], score };
}
