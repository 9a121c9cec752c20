import type { SecretGuard } from "../../secrets/guard.js";
import type { Format } from "../formats/format.js";
import type { Brief, Outcome, Strategy } from "./brief.js";
import { addConventions } from "./conventions.js";
import { Plan } from "./plan.js";
import { chooseStrategy } from "./strategy.js";

/** What a pack is made for, such as a review. It goes into the plan before anything is retrieved. */
export interface Preface {
  /** What to retrieve for with the rest of the budget. Empty for nothing. */
  query: string;
  /** Gives the warnings. It is called again for each draft. */
  fill(plan: Plan, limit: number): Promise<string[]>;
}

export interface PrefaceTools extends Brief {
  guard: SecretGuard;
  format: Format;
}

export interface Additions {
  preface?(tools: PrefaceTools): Promise<Preface>;
  /** Whether to add the project's rules for the files that are chosen. */
  conventions?: boolean;
}

/** Where nothing is retrieved, the map has only to show where the few files are. */
const SMALL_MAP = 400;

/** The usual strategy, with a preface and the conventions before it. */
export async function strategyWith(
  { preface: prepare, conventions }: Additions,
  tools: PrefaceTools,
): Promise<Strategy> {
  const preface = await prepare?.(tools);
  const rest =
    preface?.query === ""
      ? undefined
      : await chooseStrategy({ ...tools, task: preface?.query ?? tools.task });
  const fill = async (plan: Plan, usual: number, paths?: readonly string[]): Promise<Outcome> => {
    if (!rest) plan.mapLimit = SMALL_MAP;
    // As much again is for the list of omissions.
    const limit = rest ? usual : Math.max(usual, plan.room - 2 * SMALL_MAP);
    const warnings = (await preface?.fill(plan, limit)) ?? [];
    if (paths) warnings.push(...(await addConventions(plan, tools, { paths, limit })));
    const outcome = (await rest?.(plan, limit)) ?? { ranking: [], warnings: [] };
    return { ...outcome, warnings: [...warnings, ...outcome.warnings] };
  };
  if (!conventions) return fill;
  let paths: string[] | undefined;
  return async (plan, limit) => {
    // Which rules hold depends on the files, which a trial shows.
    if (!paths) {
      const trial = new Plan(plan.room, plan.maxFiles);
      await fill(trial, limit);
      paths = [...trial.entries].flatMap(([path, { ranges }]) => (ranges.length > 0 ? path : []));
    }
    return fill(plan, limit, paths);
  };
}
