import { withoutCollapsed } from "../collapse/leave-out.js";
import { startRanker } from "../pack-context.js";
import { phaseParts } from "../phases/for-pack.js";
import { chosenFiles, type Selection } from "../select/selection.js";
import { Knapsack } from "./knapsack/knapsack.js";
import { addWholeFiles, allFit } from "./named.js";
import { reportNamed } from "./omissions.js";
import { addMapped, addOverflow, mapWarnings } from "./overflow.js";
import type { PlanContext, Strategy } from "./plan-context.js";
import { withoutTask } from "./without-task.js";

/** Does the work that no budget affects, so that a plan can be redone cheaply. */
export async function chooseStrategy(context: PlanContext): Promise<Strategy> {
  const { task, run } = context;
  const selection = await uncollapsedSelection(context);
  if (task === "") return withoutTask(context, selection);

  const ranker = await startRanker(context, task);
  const phase = context.phase && (await phaseParts(context.phase, context, ranker));
  const knapsack = await Knapsack.start(context, ranker, phase?.extras);
  const ranking = await knapsack.rank();
  if (ranking.length === 0) {
    run.warn("No file matches the task's words. Try the names that the code would use.");
    return withoutTask(context, selection);
  }
  return async (plan, limit) => {
    const { loader } = context;
    const overflow = await addWholeFiles(
      plan,
      loader,
      selection.named.filter(({ literal }) => literal),
    );
    const grouped = selection.named.filter(({ literal }) => !literal);
    // Of a folder that does not fit, the task's files are worth more than its smallest.
    if (await allFit(plan, loader, grouped)) await addWholeFiles(plan, loader, grouped);
    else for (const named of grouped) overflow.push(named);
    const warnings = mapWarnings(
      await addMapped(plan, loader, selection.mapped, plan.used + (limit - plan.used) * 0.3),
    );

    const within = new Set(overflow.map(({ file }) => file.path));
    const inside =
      within.size > 0
        ? await ranker.bestCandidates({ limit: knapsack.reach, acceptsFile: ({ path }) => within.has(path) })
        : [];
    const used = inside.length > 0 ? inside : ranking;
    if (inside.length > 0) warnings.push("The named files exceed the limits, so the task chose among them.");
    await addOverflow(
      plan,
      loader,
      overflow.filter(({ literal }) => literal),
      plan.used + (limit - plan.used) * 0.4,
    );
    warnings.push(...(phase?.addFacts(plan, limit) ?? []));
    warnings.push(...(await knapsack.fill(plan, used, limit)));
    reportNamed(plan, selection.named);
    return { ranking: used, warnings, facts: phase?.facts };
  };
}

/** The selection without the collapsed files that its folders and patterns reach. */
async function uncollapsedSelection({ selection, collapser, budget }: PlanContext): Promise<Selection> {
  const kept = new Set(
    selection.isExplicit ? await withoutCollapsed(collapser, chosenFiles(selection), budget) : [],
  );
  const named = selection.named.filter(({ file }) => kept.has(file));
  return { ...selection, named, mapped: selection.mapped.filter((file) => kept.has(file)) };
}
