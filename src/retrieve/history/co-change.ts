import { SOURCE } from "../../core/file-role.js";
import type { Findings } from "../findings.js";
import type { Seeds } from "../retriever.js";
import type { FileSignal } from "../signals.js";
import type { ScopedLog } from "./scoped-log.js";

/** A file that is tied this closely to the best ones is a candidate, even with none of the query's words. */
const MIN_CANDIDATE_TIE = 0.2;
/** This is added to each file's commit count, so that a single shared commit counts for little. */
const SMOOTHING = 2;

/** Accumulates positive sums by row, and lists the rows in the order of their first use. */
export class RowSums {
  readonly values: Float64Array;
  readonly rows: number[] = [];

  constructor(rowCount: number) {
    this.values = new Float64Array(rowCount);
  }

  add(row: number, value: number): void {
    if (value === 0) return;
    if (this.values[row] === 0) this.rows.push(row);
    (this.values[row] as number) += value;
  }

  /** Visits each nonzero sum and resets it. */
  drain(take: (row: number, sum: number) => void): void {
    const { rows, values } = this;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at] as number;
      take(row, values[row] as number);
      values[row] = 0;
    }
    rows.length = 0;
  }
}

/** Measures which files change together with the best files, and with the tests that match best. */
export function measureCoChange(findings: Findings, log: ScopedLog, seeds: Seeds): undefined {
  const { history, fileIds, commitCounts } = log;
  const { roles } = findings.table;
  const [shared, ties] = [new RowSums(fileIds.length), new RowSums(fileIds.length)];
  const record = (signal: FileSignal): void => {
    const column = new Float64Array(fileIds.length);
    ties.drain((row, tie) => {
      column[row] = Math.sqrt(tie);
      if (tie >= MIN_CANDIDATE_TIE) findings.nominateAt(fileIds[row] as number);
    });
    findings.setColumn(signal, column, fileIds);
  };

  for (const { id, file, probability } of seeds.files) {
    const own = history.commitsTo(file.path);
    addVotes(shared, log, own, (age) => 0.3 + 0.5 ** (age / 500));
    shared.drain((other, votes) => {
      const scale = Math.sqrt((SMOOTHING + own.length) * (SMOOTHING + (commitCounts[other] as number)));
      if (fileIds[other] !== id) ties.add(other, (probability * votes) / scale);
    });
  }
  record("co-change");
  for (const { file, probability } of seeds.tests) {
    const own = history.commitsTo(file.path);
    addVotes(shared, log, own, () => 1);
    shared.drain((other, votes) => {
      if (roles[fileIds[other] as number] === SOURCE)
        ties.add(other, (probability * votes) / (own.length + 1));
    });
  }
  record("co-change-test");
}

export function addVotes(
  sums: RowSums,
  log: ScopedLog,
  commits: Int32Array,
  voteOf: (age: number) => number,
): void {
  const { starts, values } = log.rows;
  for (let at = 0; at < commits.length; at++) {
    const commit = commits[at] as number;
    const vote = voteOf(commit) * (log.shares[commit] as number);
    for (let place = starts[commit] as number; place < (starts[commit + 1] as number); place++)
      sums.add(values[place] as number, vote);
  }
}
