import { groupBy } from "../../core/collections.js";
import { relativePath } from "../../core/current-folder.js";
import { type Assessment, describeAssessment } from "../../rank/confidence.js";
import { largestFitting } from "../../text/fitting.js";
import { printablePath } from "../../text/wording.js";
import type { Section } from "../formats/format.js";
import { testCommandFor } from "../test-command/test-command.js";
import { TEST_TO_EXTEND } from "./knapsack/test-to-extend.js";
import type { Plan } from "./plan.js";
import type { PlanContext, TestToExtend } from "./plan-context.js";

const [GUIDE_SHARE, MAX_GUIDE_TOKENS, LEAST_GUIDE_TOKENS] = [0.02, 700, 50];

/** The tokens to keep free for the guide. A very small pack has none to spare. */
export function guideTokens(limit: number): number {
  return limit < 10 * LEAST_GUIDE_TOKENS
    ? 0
    : Math.min(MAX_GUIDE_TOKENS, LEAST_GUIDE_TOKENS + limit * GUIDE_SHARE);
}

/** Tells the reader how far to trust the pack, which test to extend, and why each file is there. */
export async function addGuide(
  plan: Plan,
  context: PlanContext,
  assessment: Assessment,
  limit: number,
): Promise<TestToExtend | undefined> {
  const shown = [...plan.entries.values()].filter(({ ranges }) => ranges.length > 0);
  const file = shown.find(({ reasons }) => reasons.includes(TEST_TO_EXTEND))?.packFile.file;
  const command = file && (await testCommandFor(file, context));
  const test = file && { path: file.path, ...(command && { command: context.clean(command) }) };

  const nameOf = shortNames(Array.from(plan.entries.keys(), (path) => relativePath(context.corpus, path)));
  const byReason = groupBy(shown, ({ reasons }) => reasons[0] ?? "named");
  const lines = [
    ...describeAssessment(assessment),
    ...(test?.command ? [`run the test: ${test.command}`] : []),
    ...Array.from(byReason, ([reason, entries]) => {
      const names = entries.map(({ packFile }) =>
        printablePath(nameOf(relativePath(context.corpus, packFile.file.path))),
      );
      return `${printablePath(reason)}: ${names.join(", ")}`;
    }),
  ];
  const sectionOf = (count: number): Section => ({ name: "guide", body: lines.slice(0, count).join("\n") });
  const costOf = (count: number): number => context.tokenizer.count(context.format.section(sectionOf(count)));
  const room = Math.min(limit, plan.room) - plan.used;
  const count =
    costOf(lines.length) <= room
      ? lines.length
      : largestFitting(lines.length, (each) => costOf(each) <= room);
  if (count > 0 && plan.entries.size > 0) {
    plan.guide = sectionOf(count).body;
    plan.used += costOf(count);
  }
  return test;
}

/** Returns a function that shortens a path to its shortest suffix that is unique among these paths. */
function shortNames(paths: readonly string[]): (path: string) => string {
  return (path) => {
    let start = path.lastIndexOf("/");
    const isShared = (other: string): boolean => other !== path && `/${other}`.endsWith(path.slice(start));
    while (start > 0 && paths.some(isShared)) start = path.lastIndexOf("/", start - 1);
    return path.slice(start + 1);
  };
}
