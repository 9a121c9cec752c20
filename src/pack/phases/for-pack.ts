import type { PhaseName } from "../../config/names.js";
import { required } from "../../core/collections.js";
import { overBudget, type Warning } from "../../core/notice.js";
import { type Ranker, SHORTLIST } from "../../rank/ranker.js";
import { largestFitting } from "../../text/fitting.js";
import type { ExtraChunk } from "../plan/knapsack/candidates.js";
import { Copies } from "../plan/knapsack/copies.js";
import { addSlices } from "../plan/knapsack/spans.js";
import { tuningFor } from "../plan/knapsack/tuning.js";
import type { Plan } from "../plan/plan.js";
import type { PlanContext } from "../plan/plan-context.js";
import { explorePhase } from "./explore.js";
import type { PhasePlan, Registries } from "./phase.js";
import { describePlan, guardPlan } from "./plan-text.js";

/** What a phase adds to a pack. */
export interface PhaseParts {
  extras: ExtraChunk[];
  /** The facts have not yet been checked for secrets. */
  facts: PhasePlan;
  /** Adds as many facts as their share allows, and returns any warnings. */
  addFacts(plan: Plan, limit: number): Warning[];
  /**
   * Adds the facets within their share of the remaining room. The chunks that do not fit compete as `extras`.
   */
  addFacets(plan: Plan, limit: number): void;
  /** Returns the total that the plan may reach once the task's best code has been added. */
  codeLimit(plan: Plan, limit: number): number;
}

/** A facet's best chunk is worth as much as a good match, and each further chunk half as much as the last. */
const [FIRST_VALUE, DECAY] = [0.1, 0.5];
const [FACTS_SHARE, FACETS_SHARE] = [0.2, 0.6];
/**
 * Each facet supplies its usual few chunks for every `TOKENS_PER_DEPTH` tokens of
 * budget, up to `MAX_DEPTH` times.
 */
const [TOKENS_PER_DEPTH, MAX_DEPTH] = [3000, 6];
const [LEAST_CODE_TOKENS, MAX_SIGNATURES] = [1500, 30];
/** The longest list of facts. */
const MAX_FACTS = 10;
/** The tokens of the section's heading and markup. */
const FRAME_TOKENS = 20;

export async function phaseParts(
  phase: PhaseName,
  context: PlanContext,
  ranker: Ranker,
  registries?: readonly Registries[],
): Promise<PhaseParts> {
  const { tokenizer, selection, loader, budget } = context;
  const files = await ranker.best({ limit: SHORTLIST });
  const {
    hits,
    plan: facts,
    codeShare,
    outlined = [],
  } = await explorePhase(phase, {
    packContext: context,
    ranker,
    files,
    scope: selection.scope,
    depth: Math.min(MAX_DEPTH, Math.max(1, budget / TOKENS_PER_DEPTH)),
    registries,
  });
  const byRank = hits
    .filter(({ ranked }) => !selection.fixed.has(ranked.file))
    .sort((a, b) => a.rank - b.rank);
  const extras = byRank.map(({ ranked, chunk, facet, rank }) => ({
    ranked,
    chunk,
    reason: `${phase} phase: ${facet}`,
    value: FIRST_VALUE * DECAY ** rank,
  }));
  const cleaned = guardPlan(facts, { pass: (_label, text) => context.clean(text) });
  const costOf = (most: number): number =>
    tokenizer.count(describePlan(cleaned, most, context.corpus)) + FRAME_TOKENS;
  const addFacts = (plan: Plan, limit: number): Warning[] => {
    if (describePlan(cleaned) === "") return [];
    const allowance = Math.min(limit * FACTS_SHARE, limit - plan.used);
    const most = largestFitting(MAX_FACTS, (each) => costOf(each) <= allowance);
    if (most === 0)
      return [overBudget(`The budget has no room for the ${phase} phase's facts.`, "--json lists them.")];
    plan.facts = describePlan(cleaned, most, context.corpus);
    plan.used += costOf(most);
    return [];
  };
  const packFiles = await loader.withText(extras.map(({ ranked }) => ranked.file));
  const outlines = await loader.withOutlines(
    context.collapser.keep(outlined).filter((file) => !selection.fixed.has(file)),
  );
  const addFacets = (plan: Plan, limit: number): void => {
    const most = plan.used + (limit - plan.used) * (codeShare ? 1 - codeShare : FACETS_SHARE);
    const copies = new Copies(plan, tuningFor(ranker.query, budget).leastCopyCharacters);
    for (const [at, { chunk, reason }] of extras.entries()) {
      const inclusion = { packFile: required(packFiles[at], "a facet's file"), reasons: [reason] };
      const range = { startLine: chunk.startLine, endLine: chunk.endLine };
      if (copies.originalOf(inclusion.packFile, range) || !addSlices(plan, inclusion, [range], most))
        continue;
      plan.addReasons(inclusion);
      copies.note(inclusion.packFile, range);
    }
    for (const packFile of outlines) {
      const symbols = packFile.outline.symbols.filter(({ exported }) => exported).slice(0, MAX_SIGNATURES);
      plan.addSignatures({ packFile, reasons: [`${phase} phase: interface`] }, symbols, most);
    }
  };
  const codeLimit = (plan: Plan, limit: number): number =>
    Math.min(limit, plan.used + Math.max(LEAST_CODE_TOKENS, limit * (codeShare ?? 1)));
  return { extras, facts, addFacts, addFacets, codeLimit };
}
