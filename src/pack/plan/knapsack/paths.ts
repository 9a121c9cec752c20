import type { Companions } from "../../../graph/companions.js";
import type { Plan } from "../plan.js";
import type { Leftovers } from "./leftovers.js";
import { plainRate } from "./prospects.js";

/** Has the file map show the best files' tests, and the good files that got nothing else. */
export function addPaths(plan: Plan, { prospects, tuning }: Leftovers, companions: Companions): void {
  for (const { file } of prospects.slice(0, tuning.testedFiles))
    plan.tests.push(...companions.testsOf(file).slice(0, tuning.testsAFile));
  const runnersUp = prospects.filter(
    ({ file, pieces }) =>
      !plan.entries.has(file.path) &&
      pieces.some((piece) => plainRate(piece, tuning) >= tuning.leastRate * tuning.pathRate),
  );
  plan.runnersUp.push(...runnersUp.slice(0, tuning.runnersUp).map(({ file }) => file.path));
}
