import { countLeading, maxOf } from "../../core/collections.js";
import type { CodeSymbol } from "../../core/outline.js";
import { reasonsFor } from "../../rank/hits.js";
import type { RankedFile } from "../../rank/ranker.js";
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
  const free = ranking.filter(({ file }) => !fixed.has(file));
  const weights = free.map(({ score }) => Math.exp(score / TEMPERATURE));
  const best = maxOf(weights);

  const hashes = new Set<string>();
  const wanted = free.flatMap((ranked, index) => {
    const relevance = (weights[index] ?? 0) / best;
    const { hash } = ranked.file;
    // One copy of a file is enough.
    if (relevance < least * SIGNATURE_REACH || hashes.has(hash)) return [];
    hashes.add(hash);
    return { ranked, relevance };
  });
  return (await sheets.withText(wanted.map(({ ranked }) => ranked.file))).map((sheet, index) => {
    const { ranked, relevance } = wanted[index] as (typeof wanted)[number];
    return {
      sheet,
      relevance,
      reasons: reasonsFor(ranked),
      shares: sharesOf(ranked),
    };
  });
}

function sharesOf({ chunks }: RankedFile): number[] {
  const best = maxOf(chunks.map(({ chance }) => chance));
  return chunks.map(({ chance }) => Math.sqrt(chance / best));
}

/** How well the chunk where a symbol starts matches. */
export function shareOf({ sheet, shares }: Relevant, symbol: CodeSymbol): number {
  return shares[countLeading(sheet.outline.chunks, ({ endLine }) => endLine < symbol.line)] ?? 0;
}
