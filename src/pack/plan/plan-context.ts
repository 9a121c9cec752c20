import type { PhaseName } from "../../config/names.js";
import type { Warning } from "../../core/notice.js";
import type { Assessment } from "../../rank/confidence.js";
import type { ScoredFile } from "../../rank/ranked-file.js";
import type { Scorer } from "../../rank/scorer.js";
import type { Format } from "../formats/format.js";
import type { TableStyle } from "../overview/table-types.js";
import type { PackContext } from "../pack-context.js";
import type { PhasePlan } from "../phases/phase.js";
import type { Omission, Plan } from "./plan.js";

export interface PlanContext extends PackContext, TableStyle {
  task: string;
  phase?: PhaseName;
  budget: number;
  format: Format;
  /** Set when the task was derived from an error or similar text. The pack then has no guide and no test to extend. */
  isDerived?: boolean;
}

/** The test that a change would extend, and the shell's command that runs it if a manifest says. */
export interface TestToExtend {
  path: string;
  command?: string;
}

export interface PlanResult {
  ranking: ScoredFile[];
  warnings: Warning[];
  /** Omissions that are reported in the reply, but are not worth a line of the prompt. */
  unlisted?: Omission[];
  assessment?: Assessment;
  test?: TestToExtend;
  /** What the phase found out. */
  facts?: PhasePlan;
  /** Set if the strategy needed a scorer, so that the code map can reuse it. */
  scorer?: Scorer;
}

/** Fills a plan. Only named files may exceed `limit`, which reserves room for the file map and the omissions. */
export type Strategy = (plan: Plan, limit: number) => Promise<PlanResult>;
