import { maxOf } from "../../core/collections.js";
import type { Candidate, TermMatches, TermScores } from "../../core/corpus.js";
import { roleOf } from "../../core/file-role.js";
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
/** What a match keeps of its score in code that has no branches. */
const FLAT_SHARE = 0.6;

/** How well each file, and each chunk of those that are read, matches the query's words. */
export function matchWords({ findings }: Search, { candidates }: TermMatches): Reader {
  const inScope = candidates.filter(({ file }) => findings.indexOf(file.path) !== undefined);
  const scoresOf = ({ scores }: Candidate, reading: Reading): TermScores =>
    scores[READINGS.indexOf(reading)] as TermScores;
  for (const candidate of inScope) findings.nominate(candidate.file.path);
  for (const [signal, reading, measure] of MEASURES)
    for (const each of inScope) findings.measure(signal, each.file.path, measure(scoresOf(each, reading)));

  const sources = inScope.filter(({ file }) => roleOf(file.path) === "source");
  const bests = (["title", "prose", "code"] as const).map(
    (reading) => [reading, maxOf(sources.map((each) => bestChunk(scoresOf(each, reading)))) || 1] as const,
  );
  const byPath = new Map(inScope.map((each) => [each.file.path, each]));
  return (page) => {
    const candidate = byPath.get(page.file.path);
    if (!candidate) return;
    for (const reading of ["all", "prose", "code", "joined"] as const)
      page.column(`chunk-${reading}`).set(scoresOf(candidate, reading).chunks);
    measureSurroundings(page);
    for (const [reading, best] of bests) {
      const logic = bestLogic(page, scoresOf(candidate, reading).chunks);
      findings.measure(`best-logic-${reading}`, page.file.path, Math.min(1, logic / best));
    }
  };
}

/** The best of these scores, where comments do not count. A fault lies in code that decides something. */
function bestLogic(page: Page, scores: ArrayLike<number>): number {
  const [comments, branches] = [page.column("chunk-comment"), page.column("chunk-branches")];
  const weightAt = (at: number): number =>
    (1 - (comments[at] ?? 0)) * (FLAT_SHARE + (1 - FLAT_SHARE) * Math.min(1, (branches[at] ?? 0) * 2));
  return maxOf(Array.from(scores, (score, at) => score * weightAt(at)));
}

/** A chunk gains from matches in the chunks beside it, and in the rest of its function. */
function measureSurroundings(page: Page): void {
  const words = page.column("chunk-all");
  const best = maxOf(words) || 1;
  page
    .column("chunk-near")
    .set(words.map((_, at) => ((words[at - 1] ?? 0) + (words[at + 1] ?? 0)) / 2 / best));
  for (const { lines, from, to } of page.functions)
    page.measure("chunk-function-words", lines, maxOf(words.subarray(from, to)) / best);
}
