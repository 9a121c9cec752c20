import { type FromFolder, relativePath } from "../../core/current-folder.js";
import type { SecretGuard } from "../../secrets/guard.js";
import { commitLabel } from "../../secrets/guard.js";
import { escapeControls, formatNumber, listSome, plural } from "../../text/wording.js";
import type { AffectedTest, FileStep, LinkedModule, ModuleLinks, PastChange } from "./facts/facts.js";
import type { PhasePlan } from "./phase.js";

const MODULES_LISTED = 6;
/** Caveats for a plan with no file to touch, and with only one file. */
const CAVEATS = [
  "Files to touch: none is likely enough to list. Start from the best matches.\n",
  "  No other file is likely enough to list, though the change may need more.\n",
];
const TEST_LINKS = { name: "named after", direct: "uses", indirect: "reaches", words: "may reach" } as const;

/** Checks and redacts a plan. Commit subjects are its only text that is not a name. */
export function guardPlan(plan: PhasePlan, guard: Pick<SecretGuard, "pass">): PhasePlan {
  const pastChanges = plan.pastChanges?.map((change) => ({
    ...change,
    subject: guard.pass(commitLabel(change.id), change.subject),
  }));
  return { ...plan, ...(pastChanges && { pastChanges }) };
}

/** Renders a plan's facts, with at most `most` of each kind. The result is empty if there are none. */
export function describePlan(
  plan: PhasePlan,
  most = Number.POSITIVE_INFINITY,
  place: FromFolder = {},
): string {
  const { modules = [], files = [], tests = [], moreTests = 0, pastChanges = [] } = plan;
  const section = (title: string, items: readonly string[][], unlisted = 0): string[] => {
    const rest = Math.max(0, items.length - most) + unlisted;
    const lines = [...items.slice(0, most).flat(), ...(rest > 0 ? [`… ${formatNumber(rest)} more`] : [])];
    return items.length > 0 ? [`${title}:\n`, ...lines.map((line) => `  ${escapeControls(line)}\n`)] : [];
  };
  return [
    ...section(
      "Module dependencies",
      modules.map((each) => describeModule(each, place)),
    ),
    ...section(
      "Files to touch, dependencies first",
      files.map((_, index) => describeStep(files, index, place)),
    ),
    ...(plan.files && files.length < CAVEATS.length ? [CAVEATS[files.length]] : []),
    ...section(
      "Tests affected",
      tests.map((each) => describeTest(each, place)),
      moreTests,
    ),
    ...section("Size of similar past changes", pastChanges.map(describeChange)),
  ].join("");
}

function describeModule({ folder, dependsOn, usedBy }: ModuleLinks, place: FromFolder): string[] {
  const line = (verb: string, modules: readonly LinkedModule[]): string[] => {
    const names = modules.map(
      (each) => `${each.package ?? relativePath(place, each.folder)} (${plural(each.files, "file")})`,
    );
    return names.length > 0 ? [`  ${verb} ${listSome(names, MODULES_LISTED)}`] : [];
  };
  return [relativePath(place, folder), ...line("depends on", dependsOn), ...line("is used by", usedBy)];
}

function describeStep(all: readonly FileStep[], index: number, place: FromFolder): string[] {
  const { path, dependsOn, cycle = [], probability, registers } = all[index] as FileStep;
  const note = (words: string, paths: readonly string[]): string[] => {
    const numbers = all.flatMap((step, at) => (paths.includes(step.path) ? at + 1 : []));
    return numbers.length > 0 ? [`${words} ${numbers.join(", ")}`] : [];
  };
  const earlier = dependsOn.filter((other) => !cycle.includes(other));
  const notes = [
    ...(probability ? [`${Math.round(probability * 100)}% likely`] : []),
    ...(registers ? [`registers ${registers}`] : []),
    ...note("after", earlier),
    ...note("in a cycle with", cycle),
  ];
  return [`${index + 1}. ${relativePath(place, path)}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`];
}

function describeTest({ path, subject, link }: AffectedTest, place: FromFolder): string[] {
  return [`${relativePath(place, path)} (${TEST_LINKS[link]} ${relativePath(place, subject)})`];
}

function describeChange({ id, subject, files, added, removed = 0 }: PastChange): string[] {
  const lines = added === undefined ? "" : `, +${formatNumber(added)} -${formatNumber(removed)} lines`;
  return [`${id.slice(0, 8)} ${plural(files, "file")}${lines}: ${subject}`];
}
