import type { PhaseName } from "../../config/names.js";
import { type Ranker, SHORTLIST } from "../../rank/ranker.js";
import { largestFitting } from "../../text/fitting.js";
import type { ExtraChunk } from "../plan/knapsack/candidates.js";
import type { Plan } from "../plan/plan.js";
import type { PlanContext } from "../plan/plan-context.js";
import { explorePhase } from "./explore.js";
import type { PhasePlan } from "./phase.js";
import { describePlan, guardPlan } from "./plan-text.js";

/** What a phase adds to a pack. */
export interface PhaseParts {
  extras: ExtraChunk[];
  /** Not yet checked for secrets. */
  facts: PhasePlan;
  /** Gives the plan as much of the facts as their share allows, and gives the warnings. */
  addFacts(plan: Plan, limit: number): string[];
}

/** A facet's best chunk is worth as much as a good match, and each further chunk half as much as the last. */
const [FIRST_VALUE, DECAY] = [0.1, 0.5];
const FACTS_SHARE = 0.2;
/** No list of facts is longer. */
const MAX_FACTS = 10;
/** For the section's heading and markup. */
const FRAME_TOKENS = 20;

export async function phaseParts(
  phase: PhaseName,
  context: PlanContext,
  ranker: Ranker,
): Promise<PhaseParts> {
  const { tokenizer, selection } = context;
  const files = await ranker.best({ limit: SHORTLIST });
  const { hits, plan: facts } = await explorePhase(phase, {
    packContext: context,
    ranker,
    files,
    scope: selection.scope,
  });
  const extras = hits.map(({ ranked, chunk, facet, rank }) => ({
    ranked,
    chunk,
    reason: `${phase} phase: ${facet}`,
    value: FIRST_VALUE * DECAY ** rank,
  }));
  const cleaned = guardPlan(facts, { pass: (_label, text) => context.clean(text) });
  const costOf = (most: number): number => tokenizer.count(describePlan(cleaned, most)) + FRAME_TOKENS;
  const addFacts = (plan: Plan, limit: number): string[] => {
    if (describePlan(cleaned) === "") return [];
    const allowance = Math.min(limit * FACTS_SHARE, limit - plan.used);
    const most = largestFitting(MAX_FACTS, (each) => costOf(each) <= allowance);
    if (most === 0) return [`The budget has no room for the ${phase} phase's facts. --json lists them.`];
    plan.facts = describePlan(cleaned, most);
    plan.used += costOf(most);
    return [];
  };
  return { extras, facts, addFacts };
}
