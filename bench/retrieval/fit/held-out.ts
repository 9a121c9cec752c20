import { groupBy, required } from "../../../src/core/collections.js";
import { crowdingFor } from "../../../src/rank/hits.js";
import { signalOf, weightsFor } from "../../../src/rank/weights.js";
import { parseQuery } from "../../../src/retrieve/query/query.js";
import { NEEDS_VECTORS } from "../../../src/retrieve/signals.js";
import { FURTHER, orderWithout } from "../ablation.js";
import { average } from "../averages.js";
import { METRICS, scoreRanking } from "../metrics.js";
import { spell, table } from "../report.js";
import type { Result, Sample } from "../samples.js";
import type { Table } from "./fit.js";

/** Stands for the chunks of a file whose own were not kept. It is not a wanted file, so its lines do not matter. */
const ANY_CHUNK = { startLine: 1, endLine: 1, measures: {} };

function resultsOf({ case: labels, files }: Sample, fitted: Table): Result[] {
  const { length } = parseQuery(labels.query);
  const weights = weightsFor(length, fitted);
  return files.flatMap(({ path, measures, chunks }) =>
    (chunks.length > 0 ? chunks : [ANY_CHUNK]).map(({ startLine, endLine, measures: own }) => {
      const signals = Object.entries<number>({ ...measures, ...own }).map(([name, measure]) =>
        signalOf(name, measure, weights.get(name) ?? 0),
      );
      return { path, startLine, endLine, signals: [...signals, signalOf(FURTHER, 0, crowdingFor(length))] };
    }),
  );
}

/** Reports each set's figures after reordering its samples by the held-out weights, which saves a second run. */
export function reportHeldOut(samples: readonly Sample[], heldOut: Readonly<Record<string, Table>>): string {
  const metrics = METRICS.filter((metric) => metric !== "Edit-site recall");
  const rows = [...groupBy(samples, ({ set }) => set)].flatMap(([set, some]) =>
    Object.entries({ [set]: [], [`${set}, without vectors`]: NEEDS_VECTORS }).map(([name, removed]) => {
      const scored = some.map((sample) => {
        const { repo } = sample.case;
        const results = resultsOf(sample, required(heldOut[repo], "held-out weights"));
        return { repo, scores: scoreRanking(orderWithout(results, removed), sample.case) };
      });
      return [name, ...metrics.map((metric) => spell(metric, average(scored, metric)))];
    }),
  );
  return table([["Held out", ...metrics], ...rows]);
}
