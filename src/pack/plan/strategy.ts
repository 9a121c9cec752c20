import type { Warning } from "../../core/notice.js";
import { withoutSecrets } from "../../rank/confidence.js";
import type { Ranker } from "../../rank/ranker.js";
import { isChange } from "../../retrieve/query/query.js";
import { withoutCollapsed } from "../collapse/leave-out.js";
import { mapShares } from "../compose.js";
import { modelsFor } from "../like/for-pack.js";
import { startRanker } from "../pack-context.js";
import { phaseParts } from "../phases/for-pack.js";
import { chosenFiles, type Selection } from "../select/selection.js";
import { addGuide, guideTokens } from "./guide.js";
import { Knapsack } from "./knapsack/knapsack.js";
import type { Plan } from "./plan.js";
import type { PlanContext, PlanResult, Strategy } from "./plan-context.js";
import { planTaskWithNames, type TaskRanking } from "./task-with-names.js";
import { withoutTask } from "./without-task.js";

/** A task's file map may cost `LEAST_MAP_TOKENS`, plus a share of the room (for a change) or of the tokens spent. */
const [LEAST_MAP_TOKENS, CHANGE_MAP_SHARE, SPENT_MAP_SHARE] = [150, 0.02, 0.07];

/** Chooses how to fill a plan. It does all work that is independent of the budget, so a plan can be redone cheaply. */
export async function chooseStrategy(context: PlanContext): Promise<Strategy> {
  const { task, run } = context;
  const selection = await uncollapsedSelection(context);
  const models = await modelsFor(context);
  const strategyWithoutTask = (): Strategy =>
    models?.alone(selection.isExplicit ? withoutTask(context, selection) : undefined) ??
    withoutTask(context, selection);
  if (task === "") {
    const strategy = strategyWithoutTask();
    return (plan, limit) => {
      if (selection.isExplicit || models) plan.mapOnlyShown();
      return strategy(plan, limit);
    };
  }

  // A named file boosts its neighbours, which lowers all other files. So the task is also ranked without it.
  const isFavouring = !context.rerankModel && selection.named.some(({ literal }) => literal);
  const ranker = await startRanker(
    isFavouring ? { ...context, selection: { ...context.selection, named: [] } } : context,
    task,
  );
  const phase = context.phase && (await phaseParts(context.phase, context, ranker, models?.registries));
  const prepare = async (ranker: Ranker): Promise<TaskRanking> => {
    const knapsack = await Knapsack.start(context, ranker, phase?.extras);
    return { ranker, knapsack, ranking: await knapsack.rank() };
  };
  const alone = await prepare(ranker);
  const favouring = isFavouring ? await prepare(await startRanker(context, task)) : alone;
  const assessment = withoutSecrets(favouring.ranker.assessment, context.clean(task));
  if (favouring.ranking.length === 0) {
    run.warn("No file matches the task's words. Try the names that the code would use.");
    const strategy = strategyWithoutTask();
    return async (plan, limit) => ({ ...(await strategy(plan, limit)), assessment });
  }
  const fill = async (plan: Plan, limit: number): Promise<PlanResult> => {
    const addFacts = (target: Plan): Warning[] => {
      const warnings = phase?.addFacts(target, limit) ?? [];
      models?.addShare(target, limit);
      phase?.addFacets(target, limit);
      return warnings;
    };
    if (selection.named.length + selection.mapped.length > 0)
      return planTaskWithNames(plan, { ...context, selection }, { alone, favouring, addFacts }, limit);
    const warnings = addFacts(plan);
    warnings.push(
      ...(await alone.knapsack.fill(plan, alone.ranking, phase?.codeLimit(plan, limit) ?? limit)),
    );
    return { ranking: alone.ranking, warnings };
  };
  return async (plan, usual) => {
    const limit = isChange(ranker.query) ? usual + narrowFileMap(plan) : usual;
    if (context.isDerived) return { ...(await fill(plan, limit)), facts: phase?.facts };
    const result = await fill(plan, limit - guideTokens(limit));
    models?.report(plan);
    const test = await addGuide(plan, context, assessment, limit);
    // Budget that the code leaves unspent is no reason for a long map.
    if (Number.isFinite(plan.room))
      plan.mapLimit = Math.min(plan.mapLimit, LEAST_MAP_TOKENS + plan.used * SPENT_MAP_SHARE);
    return { ...result, facts: phase?.facts, assessment, test };
  };
}

/** Shrinks the file map for a change, which needs code more than structure. Returns the tokens that this frees. */
function narrowFileMap(plan: Plan): number {
  if (!Number.isFinite(plan.room)) return 0;
  const usual = mapShares(plan).fileMap;
  plan.mapLimit = Math.min(usual, LEAST_MAP_TOKENS + plan.room * CHANGE_MAP_SHARE);
  return usual - plan.mapLimit;
}

/** Removes from the selection the collapsed files that only folders or patterns matched, and those the caller has. */
async function uncollapsedSelection({
  selection,
  collapser,
  budget,
  known,
}: PlanContext): Promise<Selection> {
  const chosen = selection.isExplicit
    ? await withoutCollapsed(collapser, chosenFiles(selection), budget)
    : [];
  const kept = new Set(chosen.filter(({ path }) => !known.hasWhole(path)));
  const named = selection.named.filter(({ file }) => kept.has(file));
  return { ...selection, named, mapped: selection.mapped.filter((file) => kept.has(file)) };
}
