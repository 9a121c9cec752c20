import type { Change } from "../../core/activity.js";
import { roleOf } from "../../core/file-role.js";
import { type Findings, Tally } from "../findings.js";

/** A commit as one search sees it. */
export interface Entry {
  change: Change;
  /** The number of newer commits. */
  age: number;
  /** Those of its paths that are in scope, and how many of them are source code. */
  paths: string[];
  sourceCount: number;
  hasTest: boolean;
}

/** A commit is seen only through the files in scope, so one that changed none of them is not seen at all. */
export function logOf(changes: readonly Change[], findings: Findings): Entry[] {
  return changes.flatMap((change, age) => {
    const paths = change.paths.filter((path) => findings.indexOf(path) !== undefined);
    const roles = paths.map(roleOf);
    const sourceCount = roles.filter((role) => role === "source").length;
    return paths.length === 0 ? [] : { change, age, paths, sourceCount, hasTest: roles.includes("test") };
  });
}

/** Gives each commit's vote to its files. The more source files it changed, the less each of them gets. */
export function voteOn(log: readonly Entry[], voteOf: (entry: Entry) => number): Tally {
  const votes = new Tally();
  for (const entry of log) {
    const vote = voteOf(entry) / Math.max(1, entry.sourceCount) ** 0.75;
    if (vote > 0) for (const path of entry.paths) votes.add(path, vote);
  }
  return votes;
}
