import { sum } from "../../core/collections.js";
import { overBudget } from "../../core/notice.js";
import { formatNumber, plural } from "../../text/wording.js";
import { MAX_BYTES_PER_TOKEN } from "../collapse/leave-out.js";
import { partialWarning } from "../overview/candidates.js";
import { Overview } from "../overview/overview.js";
import type { NamedFile, Selection } from "../select/selection.js";
import { addWholeFiles, allFit, requestsOf } from "./named.js";
import { isShown, omissionOf, reportNamed } from "./omissions.js";
import { addMapped, addOverflow, addRest, mapWarnings } from "./overflow.js";
import type { PackFileLoader } from "./pack-file.js";
import type { Plan } from "./plan.js";
import type { PlanContext, PlanResult, Strategy } from "./plan-context.js";

/** Packs the named files or, if there are none, the whole workspace. If that does not fit, it makes an overview. */
export function withoutTask(context: PlanContext, selection: Selection): Strategy {
  const { loader, collapser, budget, known } = context;
  if (selection.isExplicit) return (plan, limit) => planNamed(plan, loader, selection, limit);
  let overview: Overview | undefined;
  return async (plan, limit) => {
    const files = collapser.keep(selection.scope).filter(({ path }) => !known.hasWhole(path));
    // Generated code can be most of a repository, and is not known as such until it is read.
    if (!overview && sum(files, ({ size }) => size) <= budget * MAX_BYTES_PER_TOKEN * 4) {
      const named = (await collapser.inspect(files)).map(
        (file): NamedFile => ({ file, literal: false, reason: "in the workspace" }),
      );
      const isTooLarge = sum(named, ({ file }) => file.size) > plan.room * MAX_BYTES_PER_TOKEN;
      if (!isTooLarge && (await allFit(plan, loader, named)))
        return planNamed(plan, loader, { named, mapped: [] }, limit);
    }
    overview ??= await Overview.prepare(context, collapser.keep(files), budget);
    // An overview lists no omissions, and its table does part of the file map's job.
    await overview.fill(plan, (limit + plan.room) / 2);
    const { scorer } = overview;
    return {
      unlisted: collapser
        .keep(files)
        .filter((file) => !isShown(plan, { file }))
        .map(({ path }) => omissionOf(plan, path)),
      ranking: [],
      scorer,
      warnings: [
        overBudget(
          "The workspace does not fit, so this is an overview. Give a task or name paths to see code.",
        ),
        ...(scorer.graph.isComplete ? [] : [partialWarning(files)]),
      ],
    };
  };
}

async function planNamed(
  plan: Plan,
  loader: PackFileLoader,
  { named, mapped }: Pick<Selection, "named" | "mapped">,
  limit: number,
): Promise<PlanResult> {
  const overflow = await addWholeFiles(plan, loader, requestsOf(named));
  // Named files may have used part of the maps' share. Their remainder still has priority over the maps.
  const rest = Math.max(limit, plan.used + (plan.room - plan.used) * 0.9);
  await addOverflow(plan, loader, overflow, mapped.length > 0 ? (plan.used + rest) / 2 : rest);
  const warnings = mapWarnings(await addMapped(plan, loader, mapped, rest));
  if (mapped.length > 0) await addOverflow(plan, loader, overflow, rest);
  await addRest(plan, loader, overflow, rest);
  reportNamed(plan, named);
  const cut = named.filter((each) => !isShown(plan, each));
  const count = `${formatNumber(cut.length)} of ${plural(named.length, "chosen file")}`;
  const advice = "Raise the limits, or give a task to choose by.";
  if (cut.length > 0) warnings.unshift(overBudget(`${count} did not fit whole. ${advice}`));
  return { ranking: [], warnings };
}
