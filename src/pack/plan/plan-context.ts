import type { PhaseName } from "../../config/names.js";
import type { ScoredFile } from "../../rank/ranked-file.js";
import type { Scorer } from "../../rank/scorer.js";
import type { TableStyle } from "../overview/table-types.js";
import type { PackContext } from "../pack-context.js";
import type { PhasePlan } from "../phases/phase.js";
import type { Omission, Plan } from "./plan.js";

export interface PlanContext extends PackContext, TableStyle {
  task: string;
  phase?: PhaseName;
  budget: number;
}

export interface PlanResult {
  ranking: ScoredFile[];
  warnings: string[];
  /** Left out like the plan's own omissions, but not worth a line of the prompt. */
  unlisted?: Omission[];
  /** What the phase found out. */
  facts?: PhasePlan;
  /** Set if the strategy needed a scorer, so that the code map can reuse it. */
  scorer?: Scorer;
}

/** Fills a plan. All but named files stay below `limit`, which leaves the maps their share. */
export type Strategy = (plan: Plan, limit: number) => Promise<PlanResult>;
