import type { LineRange } from "../../../core/outline.js";
import type { RankedCandidate } from "../../../rank/ranked-file.js";
import type { PackFile, PackFileLoader } from "../pack-file.js";
import type { Plan } from "../plan.js";
import type { Tuning } from "./tuning.js";

export const TEST_TO_EXTEND = "the test to extend";
const OTHER_TEST = "another test that may change";

const FIRST_CASE =
  /^\s*((it|test|specify)(\.\w+)*[ (]+["'`]|(async )?def test|func Test|@(Parameterized)?Test\b|\[(Fact|Theory|Test)|#\[(\w+::)?test|(public )?function test)/m;

/** Adds the likeliest test's best case and its set-up, and the best case of a second that is nearly as likely. */
export async function addTests(
  plan: Plan,
  tests: readonly RankedCandidate[],
  { loader, tuning }: { loader: PackFileLoader; tuning: Tuning },
  limit: number,
): Promise<void> {
  const likelihoodOf = (test: RankedCandidate | undefined): number => test?.change?.likelihood ?? 0;
  const least = Math.max(tuning.leastTestLikelihood, likelihoodOf(tests[0]) * tuning.secondTestOdds);
  const allowance = Math.min(tuning.mostTestTokens, (limit - plan.used) * tuning.testShare);
  for (const [place, test] of tests.entries()) {
    if (likelihoodOf(test) < least || allowance < tuning.leastTestTokens) return;
    loader.features.set(test.file.path, test.candidate.features);
    const packFile = await loader.open(test.file);
    const inclusion = { packFile, reasons: [place === 0 ? TEST_TO_EXTEND : OTHER_TEST] };
    const end = plan.used + allowance * (place === 0 ? 1 : tuning.secondTestShare);
    if (test.file.size < allowance * 5 && plan.addSource(inclusion, [packFile.lines.all], end)) continue;
    const setUp = setUpOf(packFile);
    const cases = test.chunks.filter(({ endLine }) => endLine > setUp.endLine);
    const best = (cases.length > 0 ? cases : test.chunks).reduce((a, b) => (b.score > a.score ? b : a));
    const body = { startLine: Math.max(best.startLine, setUp.endLine + 1), endLine: best.endLine };
    plan.addLeadingLines(inclusion, body, place === 0 ? end - allowance * tuning.setUpShare : end);
    if (place === 0 && setUp.endLine > 0) plan.addLeadingLines(inclusion, setUp, end);
  }
}

/** Returns the lines before the first test case: the imports, fixtures and hooks. */
function setUpOf({ lines }: PackFile): LineRange {
  const match = FIRST_CASE.exec(lines.text);
  return { startLine: 1, endLine: match ? lines.lineAt(match.index + match[0].length - 1) - 1 : 0 };
}
