import { countLeading } from "../../core/collections.js";
import type { CandidateFile } from "../candidate-file.js";
import type { Measures } from "../retriever.js";
import type { Tie, TieVisitor } from "../ties.js";
import { addVotes, RowSums } from "./co-change.js";
import type { ScopedLog } from "./scoped-log.js";

/** A file's older commits say little of what it changes with today. */
const MAX_COMMITS = 200;
/** How many of the newest commits a file's rate of change is measured over. */
const RATE_WINDOW = 1000;

/**
 * Visits the files that changed in a seed's commits. `similarities` gives each commit's similarity to the task, from 0
 * to 1.
 */
export function findHistoryTies(
  log: ScopedLog,
  similarities: Float64Array,
  path: string,
  visit: TieVisitor,
): void {
  const { fileIds, shares, commitCounts } = log;
  const all = log.history.commitsTo(path);
  const [commits, sums] = [all.subarray(0, MAX_COMMITS), new RowSums(fileIds.length)];
  // A tie's strength is the share of the seed's commits that also changed the other file. Smoothing keeps a single
  // shared commit from counting for much.
  const tie = (name: Tie, voteOf: (commit: number) => number, smoothing: number): void => {
    let total = smoothing;
    for (const commit of commits) total += voteOf(commit) * (shares[commit] as number);
    addVotes(sums, log, commits, voteOf);
    sums.drain((row, votes) => visit(name, fileIds[row] as number, votes / total));
  };
  tie("changed-with", (age) => 0.15 + 0.5 ** (age / 400), 1);
  tie("changed-lately-with", (age) => (age > 400 ? 0 : 0.5 ** (age / 60)), 0.4);
  tie("changed-alike-with", (age) => (similarities[age] as number) ** 2 * (0.3 + 0.5 ** (age / 600)), 0.15);
  addVotes(sums, log, commits, (commit) => (shares[commit] ? (shares[commit] as number) ** -0.6 : 0));
  sums.drain((row, votes) =>
    visit("changed-only-with", fileIds[row] as number, votes / ((commitCounts[row] as number) + 1)),
  );
  addVotes(sums, log, all.subarray(-1), () => 1);
  sums.drain((row, share) => visit("added-with", fileIds[row] as number, share));
}

/** Measures how often and how recently each file has changed. A file without commits gets 0. */
export function measurePast(log: ScopedLog, candidates: readonly CandidateFile[], measures: Measures): void {
  const lists = candidates.map(({ file }) => log.history.commitsTo(file.path));
  const measure = (name: string, of: (commits: Int32Array) => number): void => {
    measures.set(
      name,
      lists.map((commits) => (commits.length > 0 ? of(commits) : 0)),
    );
  };
  const nearness = (age = 0): number => 1 - Math.log1p(age) / 10;
  measure("commit-count", ({ length }) => Math.log1p(length));
  measure("last-commit", (commits) => nearness(commits[0]));
  measure("first-commit", (commits) => nearness(commits.at(-1)));
  measure("commit-rate", (commits) => {
    const span = Math.min(RATE_WINDOW, commits.at(-1) ?? 0) + 50;
    return Math.log1p((countLeading(commits, (age) => age < RATE_WINDOW) * RATE_WINDOW) / span);
  });
}
