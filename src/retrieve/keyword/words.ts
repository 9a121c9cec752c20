import { maxOf } from "../../core/collections.js";
import type { Candidate, TermMatches, TermScores } from "../../core/corpus.js";
import { roleOf } from "../../core/file-role.js";
import { isCallable, rangeOf } from "../../core/outline.js";
import type { Page } from "../page.js";
import { READINGS, type Reading } from "../query/query.js";
import type { Reader, Search } from "../retriever.js";
import type { FileSignal } from "../signals.js";

const bestChunk = ({ chunks }: TermScores): number => maxOf(chunks);

const MEASURES: readonly (readonly [FileSignal, Reading, (scores: TermScores) => number])[] = [
  ["file-all", "all", ({ text }): number => text],
  ["file-prose", "prose", ({ text }): number => text],
  ["file-joined", "joined", ({ text }): number => text],
  ["best-chunk-all", "all", bestChunk],
  ["best-chunk-code", "code", bestChunk],
  ["symbol-names", "all", ({ names }): number => names],
  ["density", "title", ({ density }): number => density],
  ["monopoly", "code", ({ share }): number => Math.log1p(share)],
];

/** How well each file, and each chunk of those that are read, matches the query's words. */
export function matchWords({ findings }: Search, { candidates }: TermMatches): Reader {
  const byPath = new Map<string, Candidate["scores"]>();
  const measures = MEASURES.map(([signal, reading, measure]) => ({
    column: findings.column(signal),
    at: READINGS.indexOf(reading),
    measure,
  }));
  const bests = READINGS.map(() => 0);
  for (const { file, scores } of candidates) {
    const index = findings.indexOf(file.path);
    if (index === undefined) continue;
    findings.found.add(index);
    byPath.set(file.path, scores);
    for (const { column, at, measure } of measures) column[index] = measure(scores[at] as TermScores);
    if (roleOf(file.path) === "source") for (const [at, each] of scores.entries()) bests[at] = Math.max(bests[at] ?? 0, bestChunk(each));
  }
  return (page) => {
    const chunksFor = (reading: Reading): ArrayLike<number> => byPath.get(page.file.path)?.[READINGS.indexOf(reading)]?.chunks ?? [];
    for (const reading of ["all", "prose", "code", "joined"] as const) page.column(`chunk-${reading}`).set(chunksFor(reading));
    measureSurroundings(page);
    const [comments, branches] = [page.column("chunk-comment"), page.column("chunk-branches")];
    for (const reading of ["all", "title", "prose", "code"] as const) {
      const logic = Array.from(chunksFor(reading), (score, at) => score * (1 - (comments[at] ?? 0)) * (0.6 + 0.4 * Math.min(1, (branches[at] ?? 0) * 2)));
      findings.measure(`best-logic-${reading}`, page.file.path, Math.min(1, maxOf(logic) / (bests[READINGS.indexOf(reading)] || 1)));
    }
  };
}

/** A chunk gains from matches in the chunks beside it, and in the rest of its function. */
function measureSurroundings(page: Page): void {
  const words = page.column("chunk-all");
  const best = maxOf(words) || 1;
  page.column("chunk-near").set(words.map((_, at) => ((words[at - 1] ?? 0) + (words[at + 1] ?? 0)) / 2 / best));
  for (const lines of page.outline.symbols.filter(({ kind }) => isCallable(kind)).map(rangeOf)) {
    const first = page.chunkAt(lines.startLine);
    const own = words.subarray(first, page.chunkAt(lines.endLine) + 1);
    const most = maxOf(own);
    page.measure("chunk-function-words", lines, most / best);
    for (const [at, score] of own.entries()) if (score < most) page.column("chunk-rest")[first + at] = 1;
  }
}
