import { groupBy, sum } from "../../src/core/collections.js";
import { byPath } from "../../src/core/paths.js";
import { CHUNK_SIGNALS, FILE_SIGNALS, SIGNAL_GROUPS, SIGNALS } from "../../src/retrieve/signals.js";
import type { Case } from "./cases.js";
import { type Scores, scoreRanking } from "./metrics.js";
import type { Result } from "./samples.js";

export const FURTHER = "further-chunk";

/** The signals that each ablation removes: one, or all of a group. */
export const ABLATIONS: ReadonlyMap<string, readonly string[]> = new Map([
  ...Object.entries(SIGNAL_GROUPS).map(([name, group]): [string, string[]] => [
    `all of ${name}`,
    Object.keys(group),
  ]),
  ...[...Object.keys(SIGNALS), FURTHER].map((name): [string, string[]] => [name, [name]]),
]);

/**
 * The order that the results would have without some signals. A file's chunks are ranked again, since
 * `best-in-file` and `further-chunk` follow from their order. What was never returned cannot rise.
 */
export function orderWithout(results: readonly Result[], removed: readonly string[]): Result[] {
  const total = ({ signals }: Result, kind: object): number =>
    sum(signals, ({ name, value }) => (Object.hasOwn(kind, name) && !removed.includes(name) ? value : 0));
  const scored = [...groupBy(results, ({ path }) => path).values()].flatMap((ofFile) => {
    const further = ofFile[1]?.signals.find(({ name }) => name === FURTHER);
    const crowding = removed.includes(FURTHER) ? 0 : (further?.weight ?? 0);
    const fileScore = ofFile[0] ? total(ofFile[0], FILE_SIGNALS) : 0;
    const chunks = ofFile
      .map((result) => ({ result, score: total(result, CHUNK_SIGNALS) }))
      .sort((a, b) => b.score - a.score || a.result.startLine - b.result.startLine);
    const best = chunks[0]?.score ?? 0;
    return chunks.map(({ result, score }, rank) => ({
      result,
      score: fileScore + (score - best) + crowding * Math.log2(1 + rank),
    }));
  });
  return scored.sort((a, b) => b.score - a.score || byPath(a.result, b.result)).map(({ result }) => result);
}

/** The case's scores under each ablation that removes something from its results. */
export function ablate(results: readonly Result[], labels: Case): Record<string, Scores> {
  const present = new Set(
    results.flatMap(({ signals }) => signals.filter(({ value }) => value !== 0).map(({ name }) => name)),
  );
  return Object.fromEntries(
    [...ABLATIONS]
      .filter(([, removed]) => removed.some((name) => present.has(name)))
      .map(([name, removed]) => [name, scoreRanking(orderWithout(results, removed), labels)]),
  );
}
