import type { Warning } from "../../core/notice.js";
import type { SecretGuard } from "../../secrets/guard.js";
import { addConventions } from "./conventions.js";
import type { Plan } from "./plan.js";
import type { PlanContext, PlanResult, Strategy } from "./plan-context.js";
import { chooseStrategy } from "./strategy.js";

/** A brief, such as a review, reserves its own sections first and then supplies the retrieval query. */
export interface Brief {
  /** The query that fills the rest of the budget. If it is empty, nothing is retrieved. */
  query: string;
  /** Set when the query was derived from something else, such as an error, and not written by a person. */
  isDerived?: boolean;
  /** Adds the brief's sections and gives the warnings. Each draft calls this again. */
  fill(plan: Plan, limit: number): Promise<Warning[]>;
}

export interface BriefContext extends PlanContext {
  guard: SecretGuard;
}

export interface BriefOptions {
  brief?(context: BriefContext): Promise<Brief>;
  /** Whether to add the project's rules for the files that are chosen. */
  conventions?: boolean;
}

/** When nothing is retrieved, the file map only needs to show where the few files are. */
const SMALL_MAP_TOKENS = 400;

/** Chooses the usual strategy, and runs a brief and the conventions before it. */
export async function strategyWith(
  { brief: prepare, conventions }: BriefOptions,
  context: BriefContext,
): Promise<Strategy> {
  const brief = await prepare?.(context);
  const rest =
    brief?.query === ""
      ? undefined
      : await chooseStrategy({ ...context, task: brief?.query ?? context.task, isDerived: brief?.isDerived });
  const fill = async (plan: Plan, usual: number, paths?: readonly string[]): Promise<PlanResult> => {
    if (!rest) {
      plan.mapLimit = SMALL_MAP_TOKENS;
      plan.mapOnlyShown();
    }
    // The file map and the list of omissions each keep `SMALL_MAP_TOKENS`.
    const limit = rest ? usual : Math.max(usual, plan.room - 2 * SMALL_MAP_TOKENS);
    const warnings = (await brief?.fill(plan, limit)) ?? [];
    if (paths) warnings.push(...(await addConventions(plan, context, { paths, limit })));
    const outcome = (await rest?.(plan, limit)) ?? { ranking: [], warnings: [] };
    return { ...outcome, warnings: [...warnings, ...outcome.warnings] };
  };
  if (!conventions) return fill;
  let paths: string[] | undefined;
  return async (plan, limit) => {
    // The rules that apply depend on the chosen files, so a trial plan finds those first.
    if (!paths) {
      const trial = plan.trial();
      await fill(trial, limit);
      paths = [...trial.entries].flatMap(([path, { ranges }]) => (ranges.length > 0 ? path : []));
    }
    return fill(plan, limit, paths);
  };
}
