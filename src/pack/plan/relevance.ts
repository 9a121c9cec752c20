import { countLeading, maxOf } from "../../core/collections.js";
import type { CodeSymbol, LineRange, Outline } from "../../core/outline.js";
import { type RankedFile, reasonsFor } from "../../rank/rank.js";
import type { Selection } from "../select/selection.js";
import type { Wish } from "./plan.js";
import type { Sheets } from "./sheet.js";

/** A file that a task may be about. */
export interface Relevant extends Wish {
  /** 1 for the best file, falling towards 0. */
  relevance: number;
  /** How well each chunk matches, where the file's best has 1. */
  shares: readonly number[];
}

/** Signatures are cheap, so they reach further down than code does. */
const SIGNATURE_REACH = 0.6;
/** How fast relevance falls with score. */
const TEMPERATURE = 1.3;
/** Imports repeat the names that matter, without being the code that does. */
const HEADER_WEIGHT = 0.5;

/** Below this value a piece of code is padding. Whoever gives a larger budget wants a wider view. */
export function leastValue(tokens: number): number {
  return Math.min(0.05, Math.max(0.01, 0.03 * Math.sqrt(8000 / Math.max(1, tokens))));
}

/** The ranked files that are worth showing anything of. */
export async function loadRelevant(
  { sheets, selection }: { sheets: Sheets; selection: Selection },
  ranking: readonly RankedFile[],
  least: number,
): Promise<Relevant[]> {
  // What was asked for as a part, or as signatures, stays that way.
  const fixed = new Set([
    ...selection.mapped,
    ...selection.named.filter(({ parts }) => parts).map(({ file }) => file),
  ]);
  const free = ranking.filter(({ match }) => !fixed.has(match.file));
  const bestChunk = maxOf(free.map(({ match }) => maxOf(match.chunkScores))) || 1;
  // A file can rank well on its names while none of its code has more than the task's commonest word.
  const weights = free.map(({ match, score }) => {
    const strength =
      match.namedShare || match.definitionScore >= 0.5 ? 1 : maxOf(match.chunkScores) / bestChunk;
    return Math.exp(score / TEMPERATURE) * (0.15 + strength);
  });
  const best = maxOf(weights);

  const hashes = new Set<string>();
  const wanted = free.flatMap((ranked, index) => {
    const relevance = (weights[index] ?? 0) / best;
    const { hash } = ranked.match.file;
    // One copy of a file is enough.
    if (relevance < least * SIGNATURE_REACH || hashes.has(hash)) return [];
    hashes.add(hash);
    return { ranked, relevance };
  });
  return (await sheets.withText(wanted.map(({ ranked }) => ranked.match.file))).map((sheet, index) => {
    const { ranked, relevance } = wanted[index] as (typeof wanted)[number];
    return {
      sheet,
      relevance,
      reasons: reasonsFor(ranked),
      shares: sharesOf(sheet.outline, ranked.match.chunkScores),
    };
  });
}

function sharesOf({ chunks, symbols, imports }: Outline, chunkScores: ArrayLike<number>): number[] {
  const firstSymbolLine = imports.length > 0 ? (symbols[0]?.line ?? 0) : 0;
  const isHeader = ({ endLine }: LineRange): boolean => endLine < firstSymbolLine;
  // A file that matches by its path alone is read from the top.
  const hasMatch = maxOf(chunkScores) > 0;
  const scores = chunks.map(
    (chunk, index) =>
      (hasMatch ? (chunkScores[index] ?? 0) : 0.8 ** index) * (isHeader(chunk) ? HEADER_WEIGHT : 1),
  );
  const best = maxOf(scores) || 1;
  return scores.map((score) => score / best);
}

/** How well the chunk where a symbol starts matches. */
export function shareOf({ sheet, shares }: Relevant, symbol: CodeSymbol): number {
  return shares[countLeading(sheet.outline.chunks, ({ endLine }) => endLine < symbol.line)] ?? 0;
}
