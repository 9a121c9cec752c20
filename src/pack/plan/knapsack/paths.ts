import type { CorpusFile } from "../../../core/files.js";
import { Companions } from "../../../graph/companions.js";
import type { Plan } from "../plan.js";
import { type Prospect, plainRate } from "./prospects.js";
import type { Tuning } from "./tuning.js";

/** Has the file map show the best files' tests, and the good files that got nothing else. */
export function addPaths(
  plan: Plan,
  { prospects, tuning }: { prospects: readonly Prospect[]; tuning: Tuning },
  scope: readonly CorpusFile[],
): void {
  for (const { sheet } of prospects.slice(0, tuning.testedFiles))
    plan.tests.push(...new Companions(scope).testsOf(sheet.file).slice(0, tuning.testsAFile));
  const runnersUp = prospects.filter(
    ({ sheet, pieces }) =>
      !plan.entries.has(sheet.file.path) &&
      pieces.some((piece) => plainRate(piece, tuning) >= tuning.leastRate * tuning.pathRate),
  );
  plan.runnersUp.push(...runnersUp.slice(0, tuning.runnersUp).map(({ sheet }) => sheet.file.path));
}
