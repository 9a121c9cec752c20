import type { Assessment } from "../../src/rank/confidence.js";
import type { SetCase } from "./cases.js";
import type { PackScores, Scores } from "./metrics.js";

interface Identity {
  set: string;
  id: string;
  repo: string;
}

export interface Measured extends Identity {
  /** The query's first line. */
  title: string;
  scores: Scores;
  baseline?: Scores;
  packs?: PackScores;
  baselinePacks?: PackScores;
  assessment: Assessment;
  /** The assessment of a task from another repository. */
  stranger?: Assessment;
  /** How many files the tasks phase lists, and how many of those the change edits. */
  toTouch?: { listed: number; right: number };
  /** The scores under each ablation. An ablation that is absent changes nothing. */
  ablated?: Record<string, Scores>;
  /** Targets are ranked among chunks, and gold files among files. Rank 0 means not returned. */
  gold: { place: string; rank: number }[];
  /** The first five chunks or files. */
  top: string[];
  /** The search's time, including bringing the index up to date. */
  latencyMs: number;
  /** Whether the same process had just searched this workspace at this commit. */
  isWarm: boolean;
  warnings: string[];
}

export interface Failure extends Identity {
  error: string;
}

export type Outcome = Measured | Failure;

export function failureOf({ set, case: { id, repo } }: SetCase, error: string): Failure {
  return { set, id, repo, error };
}

export function isMeasured(outcome: Outcome): outcome is Measured {
  return "scores" in outcome;
}
