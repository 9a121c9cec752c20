import { maxOf } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import type { FileRole } from "../core/file-role.js";
import type { Match } from "../retrieve/keyword.js";
import type { Query } from "../retrieve/query.js";
import type { Attention } from "./working-set.js";

/** What is known of files apart from the task. */
export interface Standing {
  attention: Attention;
  /** Generated, vendored or an old copy of the docs, and not named. */
  isCollapsed(file: CorpusFile): boolean;
}

export interface Subject {
  match: Match;
  role: FileRole;
  query: Query;
  standing: Standing;
}

export interface SignalDefinition {
  name: string;
  /** What a positive value means, for a file's `reasons`. */
  reason?: string;
  /** For a short task, and for a long report. */
  weights: readonly [number, number];
  /** Whether it is divided by the best value among files that are not tests. */
  relative?: boolean;
  measure(subject: Subject): number;
}

/** A file's score is the sum of these. A difference of 1 means odds of about e to 1. */
export const SIGNALS: readonly SignalDefinition[] = [
  {
    name: "best-chunk",
    reason: "matches the task's words",
    weights: [3.4, 1.7],
    relative: true,
    measure: ({ match }) => maxOf(match.chunkScores),
  },
  { name: "whole-file", weights: [1.8, 2.5], relative: true, measure: ({ match }) => match.textScore },
  {
    name: "symbol-names",
    reason: "its symbols' names match",
    weights: [1, 1.1],
    relative: true,
    measure: ({ match }) => match.nameScore,
  },
  {
    name: "path",
    reason: "its path matches",
    weights: [1.4, 1.4],
    relative: true,
    measure: ({ match }) => match.pathScore,
  },
  {
    name: "defines",
    reason: "defines a name in the task",
    weights: [2.2, 1.4],
    measure: ({ match }) => Math.log1p(match.definitionScore),
  },
  { name: "file-name", weights: [1.2, 0], measure: ({ match }) => match.stemShare },
  { name: "named", reason: "the task names it", weights: [4, 2], measure: ({ match }) => match.namedShare },
  // A short task is seldom about a stub. A long report matches any large file by chance.
  { name: "size", weights: [1, -2.1], measure: ({ match }) => Math.log1p(match.file.size / 8) / 8 },
  {
    name: "test",
    weights: [-2.5, -4.1],
    measure: ({ role, query }) => Number(role === "test" && !query.wantsTests),
  },
  {
    name: "doc-or-example",
    weights: [-1.9, -1.9],
    measure: ({ role, query }) => Number((role === "doc" || role === "example") && !query.wantsDocs),
  },
  { name: "data", weights: [-1.9, -1.9], measure: ({ role }) => Number(role === "data") },
  {
    name: "collapsed",
    weights: [-3, -3],
    measure: ({ match, standing }) => Number(standing.isCollapsed(match.file)),
  },
  {
    name: "working-set",
    reason: "is open or has just changed",
    // For each point of `workingSetBoost`.
    weights: [0.05, 0.05],
    measure: ({ match, standing }) => standing.attention.taskBoostFor(match.file.path),
  },
];
