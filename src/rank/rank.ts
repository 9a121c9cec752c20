import { maxOf, sum } from "../core/collections.js";
import { roleOf } from "../core/file-role.js";
import { byPath } from "../core/paths.js";
import type { Match } from "../retrieve/keyword.js";
import type { Query } from "../retrieve/query.js";
import { SIGNALS, type Standing } from "./signals.js";

export interface Signal {
  name: string;
  /** What it adds to the score. */
  value: number;
}

export interface RankedFile {
  match: Match;
  score: number;
  signals: Signal[];
}

/** A signal that adds less than this is not worth giving as a reason. */
const NOTABLE = 0.5;

/** The best `limit` matches, best first. Each score is the sum of its signals. */
export function rankFiles(
  matches: readonly Match[],
  query: Query,
  standing: Standing,
  limit: number,
): RankedFile[] {
  const subjects = matches.map((match) => ({ match, query, standing, role: roleOf(match.file.path) }));
  const isRival = subjects.map(({ role }) => query.wantsTests || role !== "test");
  const columns = SIGNALS.map(({ name, weights, relative, measure }) => {
    const values = subjects.map(measure);
    const weight = weights[query.isLong ? 1 : 0] / (relative ? bestOf(values, isRival) : 1);
    return { name, values: values.map((value) => value * weight) };
  });
  return matches
    .map((match, index) => ({ match, index, score: sum(columns, ({ values }) => values[index] ?? 0) }))
    .sort((a, b) => b.score - a.score || byPath(a.match.file, b.match.file))
    .slice(0, limit)
    .map(({ match, index, score }) => {
      const signals = columns.map(({ name, values }) => ({ name, value: values[index] ?? 0 }));
      return { match, score, signals: signals.filter(({ value }) => value !== 0) };
    });
}

/** What a relative signal is divided by. */
function bestOf(values: readonly number[], isRival: readonly boolean[]): number {
  // Where the code barely matches, measuring against it would blow up a test's value.
  return Math.max(maxOf(values.filter((_, index) => isRival[index])), maxOf(values) / 1.25) || 1;
}

/** Its strongest signals, in words. */
export function reasonsFor({ signals }: RankedFile): string[] {
  const reasons = signals
    .toSorted((a, b) => b.value - a.value)
    .filter(({ value }) => value >= NOTABLE)
    .flatMap(({ name }) => SIGNALS.find((signal) => signal.name === name)?.reason ?? []);
  return reasons.length > 0 ? reasons : ["matches the task weakly"];
}
