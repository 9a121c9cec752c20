import { maxOf } from "../../core/collections.js";
import { SOURCE } from "../../core/file-role.js";
import { indexOfPath } from "../../core/lists.js";
import type { TermMatches, TermMeasure } from "../../snapshot/corpus.js";
import type { Page } from "../page.js";
import { READINGS, type Reading } from "../query/query.js";
import type { Reader, Search } from "../retriever.js";
import type { FileSignal } from "../signals.js";

const MEASURES: readonly (readonly [FileSignal, Reading, TermMeasure])[] = [
  ["file-all", "all", "text"],
  ["file-prose", "prose", "text"],
  ["file-joined", "joined", "text"],
  ["best-chunk-all", "all", "bestChunk"],
  ["best-chunk-code", "code", "bestChunk"],
  ["symbol-names", "all", "names"],
  ["density", "title", "density"],
  ["monopoly", "code", "share"],
];
/** What a match keeps of its score in code that has no branches. */
const FLAT_SHARE = 0.6;

/** How well each file, and each chunk of those that are read, matches the query's words. */
export function matchWords({ findings }: Search, matches: TermMatches): Reader {
  const [indexes, roles] = [matches.matched, findings.table.roles];
  for (let at = 0; at < indexes.length; at++) findings.nominateAt(indexes[at] as number);
  for (const [signal, reading, measure] of MEASURES) {
    const scores = matches.scores(READINGS.indexOf(reading), measure);
    findings.setColumn(signal, measure === "share" ? scores.map(Math.log1p) : scores, indexes);
  }

  const bests = (["title", "prose", "code"] as const).map((reading) => {
    const scores = matches.scores(READINGS.indexOf(reading), "bestChunk");
    let best = 0;
    for (let at = 0; at < scores.length; at++)
      if (
        (scores[at] as number) > best &&
        roles[indexes[at] as number] === SOURCE &&
        findings.inScope[indexes[at] as number]
      )
        best = scores[at] as number;
    return [reading, best || 1] as const;
  });
  return (page) => {
    const chunksOf = (reading: Reading): ArrayLike<number> =>
      matches.chunksOf(indexOfPath(matches.files, page.file.path) ?? -1, READINGS.indexOf(reading));
    for (const reading of ["all", "prose", "code", "joined"] as const)
      page.column(`chunk-${reading}`).set(chunksOf(reading));
    measureSurroundings(page);
    for (const [reading, best] of bests)
      findings.measure(
        `best-logic-${reading}`,
        page.file.path,
        Math.min(1, bestLogic(page, chunksOf(reading)) / best),
      );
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
