import type { Progress, Run } from "../core/run.js";

export interface WorkUnderWay {
  /** Whether background indexing is pending or running, even between its steps. */
  isIndexing: boolean;
  /** The steps of both requests and background work. If two are at the same stage, only the larger is listed. */
  steps: Progress[];
}

export function progressOf(root: string, runs: ReadonlyMap<Run, string>): Progress[] {
  const steps = [...runs].flatMap(([run, own]) => (own === root ? [...run.underWay.values()] : []));
  return [...new Map(steps.sort((a, b) => a.total - b.total).map((step) => [step.stage, step])).values()];
}
