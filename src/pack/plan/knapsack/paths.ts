import type { Companions } from "../../../graph/companions.js";
import type { Plan } from "../plan.js";
import { baseRate } from "./candidates.js";
import type { KnapsackState } from "./state.js";

/** Adds paths to the file map: the best files' tests, and good files of which nothing else is shown. */
export function addPaths(plan: Plan, { candidates, tuning }: KnapsackState, companions: Companions): void {
  for (const { file } of candidates.slice(0, tuning.testedFiles))
    plan.tests.push(...companions.testsOf(file).slice(0, tuning.testsPerFile));
  const runnersUp = candidates.filter(
    ({ file, pieces }) =>
      !plan.entries.has(file.path) &&
      pieces.some((piece) => baseRate(piece, tuning) >= tuning.leastRate * tuning.pathRate),
  );
  plan.runnersUp.push(...runnersUp.slice(0, tuning.runnersUp).map(({ file }) => file.path));
}
