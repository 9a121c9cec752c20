import { groupBy } from "../../../src/core/collections.js";
import { hash32 } from "../../../src/core/hash.js";
import { compareText } from "../../../src/core/paths.js";
import { FITTED } from "../../../src/rank/fitted.js";
import type { Sample } from "../samples.js";
import { contestsOf, FITTED_NAMES, modelOf } from "./contests.js";
import { fitWeights } from "./softmax.js";

export type Table = Record<string, [number, number]>;

export interface Fit {
  /** Fitted on every case. */
  weights: Table;
  /** For each repository, fitted without the cases of its fold. */
  heldOut: Record<string, Table>;
}

/** Past this many, each of a repository's cases counts for less, so that one project does not set the weights. */
const FULL_CASES = 25;
/** A report's title alone stands in for a one-line task, of which there are no labelled cases. */
const TITLE_WEIGHT = 0.25;
/** Cases that avoid the code's words on purpose. They are rare in real use, and are not used to fit keyword weights. */
const PARAPHRASES = { set: "paraphrases", weight: 0.5 };

/** The same samples and seed give the same weights, in whatever order the samples come. */
export function fit(
  samples: readonly Sample[],
  { folds, seed, keepWords }: { folds: number; seed: number; keepWords?: boolean },
): Fit {
  const sorted = samples.toSorted((a, b) => compareText(a.set, b.set) || compareText(a.case.id, b.case.id));
  const groups = [...groupBy(sorted, (sample) => `${sample.set} ${sample.case.repo}`).values()];
  const contests = groups.flatMap((group) =>
    group.flatMap((sample) => {
      const weight =
        Math.min(1, Math.sqrt(FULL_CASES / group.length)) *
        (sample.set.endsWith("-titles") ? TITLE_WEIGHT : 1) *
        (sample.set === PARAPHRASES.set ? PARAPHRASES.weight : 1);
      return contestsOf(sample, weight).map((contest) => ({ ...contest, sample }));
    }),
  );
  // The keyword weights are fitted first and alone, so that a search without vectors is as good as it can be.
  const fitBoth = (some: typeof contests, start?: number[]): { words: number[]; both: number[] } => {
    const worded = some.filter(({ sample }) => sample.set !== PARAPHRASES.set);
    const words = keepWords
      ? FITTED_NAMES.flatMap((name) => FITTED[name] ?? [0, 0])
      : fitWeights(worded, modelOf("words"), start);
    return { words, both: fitWeights(some, modelOf("meaning"), words) };
  };
  const all = fitBoth(contests);
  const repos = [...new Set(sorted.map((sample) => sample.case.repo))].sort(
    (a, b) => hash32(a, seed) - hash32(b, seed),
  );
  const heldOut = [...groupBy(repos, (repo) => repos.indexOf(repo) % folds).values()].flatMap((fold) => {
    const others = contests.filter(({ sample }) => !fold.includes(sample.case.repo));
    const table = tableOf(fitBoth(others, all.words).both);
    return fold.map((repo) => [repo, table]);
  });
  return { weights: tableOf(all.both), heldOut: Object.fromEntries(heldOut) };
}

function tableOf(weights: readonly number[]): Table {
  const rounded = (column: number): number => Math.round((weights[column] ?? 0) * 100) / 100 || 0;
  return Object.fromEntries(FITTED_NAMES.map((name, at) => [name, [rounded(at * 2), rounded(at * 2 + 1)]]));
}
