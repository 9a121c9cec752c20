import { groupBy, required } from "../../core/collections.js";
import { type FromFolder, relativePath } from "../../core/current-folder.js";
import { findPath } from "../../core/lists.js";
import { overBudget } from "../../core/notice.js";
import type { LineRange } from "../../core/outline.js";
import { coversLine, subtractRanges } from "../../core/ranges.js";
import type { BriefContext } from "../../pack/plan/brief.js";
import { testCommandFor } from "../../pack/test-command/test-command.js";
import { largestFitting } from "../../text/fitting.js";
import { shownPath } from "../../text/shown-path.js";
import { formatNumber } from "../../text/wording.js";
import { enclosingAt, packFileAt, windowAt } from "../excerpts.js";
import type { SectionWriter } from "../sections.js";
import type { ChangeAnalysis } from "./analysis.js";
import type { Caller } from "./users.js";

/** The shares of the budget. */
const SHARES = { callers: 0.1, testSource: 0.15 };
const MAX_SHOWN = { callers: 60, tests: 50, testCommands: 3, testsPerSymbol: 2, testSources: 12 };

/** Adds the list of callers. `cleaned` has the same callers, with secrets redacted from their signatures. */
export function addCallers(
  writer: SectionWriter,
  { callers, symbols }: ChangeAnalysis,
  cleaned: readonly Caller[],
  shownIn: (path: string) => LineRange[],
  { guard, corpus }: BriefContext,
): void {
  const unseen = callers
    .map((caller, at) => ({ ...caller, shown: cleaned[at]?.signature, through: cleaned[at]?.through }))
    .filter(({ path, line, within }) => !coversLine(shownIn(path), symbols.at(within)?.line ?? line));
  const lineOf = (caller: (typeof unseen)[number]): string =>
    `  ${shownPath(corpus, caller.path)}:${caller.line}${caller.confidence === "guessed" ? "?" : ""} ${caller.shown ?? "(top level)"}${remarkOn(caller)}`;
  const heading = {
    name: "callers",
    note: "of the changed symbols, with the line of the use; ? is a guess by name",
  };
  const bodyOf = (count: number): string =>
    [
      ...Array.from(
        groupBy(unseen.slice(0, count), ({ uses }) => uses),
        ([uses, group]) => [shownPath(corpus, uses), ...group.map(lineOf)],
      ).flat(),
      ...(count < unseen.length ? [`... and ${formatNumber(unseen.length - count)} more`] : []),
    ].join("\n");
  const tokens = Math.min(writer.share(SHARES.callers), writer.left / 2);
  const count = largestFitting(
    Math.min(unseen.length, MAX_SHOWN.callers),
    (each) => writer.costOf({ ...heading, body: bodyOf(each) }) <= tokens,
  );
  const audit = async (): Promise<void> => {
    for (const { path, within, signature = "" } of unseen.slice(0, count)) {
      const from = { startLine: symbols.at(within)?.line ?? 1, endLine: Infinity };
      await guard.checkExcerpt(path, signature, from, () => corpus.text({ repo: "", path }));
    }
  };
  if (count > 0) writer.add({ ...heading, body: bodyOf(count), audit });
  else if (unseen.length > 0)
    writer.warnings.push(overBudget("The budget has no room for the callers.", "--json lists them."));
}

function remarkOn({ confidence, through, overrides }: Caller): string {
  if (confidence === "text") return " (has the name, not linked)";
  if (overrides) return " (overrides it)";
  return through === undefined ? "" : ` (through ${through})`;
}

/** Finds the commands that run the first few tests that use the changed code directly, by the test's path. */
export async function testCommandsOf(
  { tests, symbols }: ChangeAnalysis,
  context: BriefContext,
): Promise<Map<string, string>> {
  const commands = new Map<string, string>();
  for (const { path } of tests.filter(({ depth }) => depth === 1).slice(0, MAX_SHOWN.testCommands)) {
    const command = await testCommandFor(required(findPath(symbols.table.files, path), path), context);
    if (command !== undefined) commands.set(path, context.clean(command));
  }
  return commands;
}

export function addTests(
  writer: SectionWriter,
  { tests }: ChangeAnalysis,
  commands: ReadonlyMap<string, string>,
  place: FromFolder,
): void {
  const lines = tests
    .slice(0, MAX_SHOWN.tests)
    .map(
      ({ path, depth, confidence }) =>
        `${shownPath(place, path)}${depth > 1 ? " (indirectly)" : confidence === "guessed" ? " (by name)" : ""}${commands.has(path) ? `\n  run: ${commands.get(path)}` : ""}`,
    );
  writer.list({ name: "tests", note: "they reach the changed code" }, lines, writer.left / 3, {
    total: tests.length,
  });
}

export async function addTestSource(
  writer: SectionWriter,
  { testLines }: ChangeAnalysis,
  shownIn: (path: string) => LineRange[],
  context: BriefContext,
): Promise<void> {
  const { plan } = writer;
  const limit = plan.used + writer.share(SHARES.testSource, 500);
  const chosen = [...groupBy(testLines, ({ uses }) => uses).values()].flatMap((lines) =>
    lines.slice(0, MAX_SHOWN.testsPerSymbol),
  );
  for (const { path, line, uses } of chosen.slice(0, MAX_SHOWN.testSources)) {
    const packFile = await packFileAt(context, path);
    const unseen = subtractRanges(enclosingAt(packFile, line) ?? windowAt(packFile, line, 3), shownIn(path));
    if (unseen.length > 0 && !coversLine(shownIn(path), line))
      plan.addSource({ packFile, reasons: [`tests ${relativePath(context.corpus, uses)}`] }, unseen, limit);
  }
}
