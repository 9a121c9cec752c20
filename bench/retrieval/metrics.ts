import { sum } from "../../src/core/collections.js";
import type { LineRange } from "../../src/core/outline.js";
import { mergeRanges, overlaps, subtractRanges } from "../../src/core/ranges.js";
import type { Case, Span, Target } from "./cases.js";

/** Some lines of a file: a search result, or a range that a pack shows. */
export interface Place extends LineRange {
  path: string;
}

export const METRICS = [
  "NDCG@10",
  "File Acc@1",
  "File Acc@5",
  "File Acc@10",
  "Function Acc@10",
  "Edit-site recall",
] as const;

export const BUDGETS = [4000, 8000, 16_000] as const;
export const PACK_MEASURES = ["Files", "Sites", "Whole", "Test"] as const;

/** By budget, each from 0 to 1. A case without gold tests has no `Test`. */
export type PackScores = Record<string, Partial<Record<(typeof PACK_MEASURES)[number], number>>>;

export type Metric = (typeof METRICS)[number];
/** Each from 0 to 1. A metric that does not apply to a case is left out. */
export type Scores = Partial<Record<Metric, number>>;

export function wholeFile(path: string): Place {
  return { path, startLine: 1, endLine: Number.POSITIVE_INFINITY };
}

export function distinctFiles(results: readonly Place[]): string[] {
  return [...new Set(results.map(({ path }) => path))];
}

/** The rank, from 1, of the first result in the target's file and span. It is 0 if there is none. */
export function rankOf(results: readonly Place[], { path, start = 1, end = Infinity }: Target): number {
  const lines = { startLine: start, endLine: end };
  return results.findIndex((result) => result.path === path && overlaps(result, lines)) + 1;
}

/** Whether the first `k` ranks hold all the wanted items, or `k` of them if there are more. */
export function areWithin(ranks: readonly number[], k: number): boolean {
  return ranks.filter((rank) => rank >= 1 && rank <= k).length >= Math.min(k, ranks.length);
}

/** Two targets that one result hits gain only once. */
export function ndcg(results: readonly Place[], targets: readonly Target[], k = 10): number {
  const gain = (rank: number): number => (rank >= 1 && rank <= k ? 1 / Math.log2(rank + 1) : 0);
  const ranks = new Set(targets.map((target) => rankOf(results, target)));
  return sum(ranks, gain) / sum(targets.keys(), (index) => gain(index + 1));
}

/** Each gold file's rank among the distinct files, or 0. */
export function fileRanks(results: readonly Place[], goldFiles: readonly string[]): number[] {
  const files = distinctFiles(results);
  return [...new Set(goldFiles)].map((path) => files.indexOf(path) + 1);
}

export function fileAccuracy(results: readonly Place[], goldFiles: readonly string[], k: number): number {
  return Number(areWithin(fileRanks(results, goldFiles), k));
}

export function functionAccuracy(results: readonly Place[], functions: readonly Span[], k: number): number {
  const ranks = functions.map((span) => rankOf(results, span));
  return Number(areWithin(ranks, k));
}

/** 1 if every line of every span is shown. */
export function editSiteRecall(shown: readonly Place[], spans: readonly Span[]): number {
  return Number(shareShown(shown, spans) === 1);
}

export function scorePack(shown: readonly Place[], labels: Case): PackScores[string] {
  const { gold_files: files, gold_spans: spans = [], gold_tests: tests = [] } = labels;
  const has = (path: string): boolean => shown.some((place) => place.path === path);
  return {
    Files: files.filter(has).length / files.length,
    Sites: shareShown(shown, spans),
    Whole: editSiteRecall(shown, spans),
    ...(tests.length > 0 && { Test: Number(tests.some(has)) }),
  };
}

function shareShown(shown: readonly Place[], spans: readonly Span[]): number {
  const isShown = ({ path, start, end }: Span): boolean => {
    const ranges = mergeRanges(shown.filter((place) => place.path === path));
    return subtractRanges({ startLine: start, endLine: end }, ranges).length === 0;
  };
  return spans.length > 0 ? spans.filter(isShown).length / spans.length : 1;
}

/** The metrics that an order of results decides. */
export function scoreRanking(results: readonly Place[], labels: Case): Scores {
  const { targets, gold_files: files, gold_functions: functions = [] } = labels;
  if (targets) return { "NDCG@10": ndcg(results, targets) };
  return {
    "File Acc@1": fileAccuracy(results, files, 1),
    "File Acc@5": fileAccuracy(results, files, 5),
    "File Acc@10": fileAccuracy(results, files, 10),
    ...(functions.length > 0 && { "Function Acc@10": functionAccuracy(results, functions, 10) }),
  };
}
