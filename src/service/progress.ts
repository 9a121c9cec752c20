import type { Progress, Run } from "../core/run.js";

export interface WorkUnderWay {
  /** Whether the background has indexing to do, even between its steps. */
  isIndexing: boolean;
  /** Of requests and the background alike. Where two are at one stage, the larger stands for both. */
  steps: Progress[];
}

export function progressOf(root: string, runs: ReadonlyMap<Run, string>): Progress[] {
  const steps = [...runs].flatMap(([run, own]) => (own === root ? [...run.underWay.values()] : []));
  return [...new Map(steps.sort((a, b) => a.total - b.total).map((step) => [step.stage, step])).values()];
}
