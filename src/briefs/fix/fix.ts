import {
  analyseOutput,
  describeStatus,
  type Failure,
  linesAtFault,
  readableOutput,
  type ValidationError,
  type ValidationOutput,
} from "../../builders/errors/failure.js";
import type { Warning } from "../../core/notice.js";
import { rangeOf } from "../../core/outline.js";
import { coversLine } from "../../core/ranges.js";
import type { BriefContext } from "../../pack/plan/brief.js";
import { dropShownMisses } from "../../pack/plan/omissions.js";
import type { PackFile } from "../../pack/plan/pack-file.js";
import type { Plan } from "../../pack/plan/plan.js";
import { testCommandFor } from "../../pack/test-command/test-command.js";
import { excerptOf } from "../../text/excerpt.js";
import { formatNumber, listSome, plural, printablePath } from "../../text/wording.js";
import { enclosingAt, finderOver, lengthOf, MAX_ENCLOSING_LINES, packFileAt, windowAt } from "../excerpts.js";
import type { Prepared } from "../sections.js";
import { SectionWriter } from "../sections.js";
import { type Definition, findDefinitions } from "./definitions.js";
import { describeFailure, distinctFailures, withoutRepeats } from "./distinct.js";
import { type FailedTest, findFailedTests } from "./failed-tests.js";
import { addSuspects, findSuspects } from "./suspects.js";

export type FixDetails = Pick<Failure, "status" | "errors">;

/** The shares of the budget. An output that no parser understood gets nearly all of it. */
const SHARES = {
  errors: 0.2,
  output: 0.25,
  unparsedOutput: 0.9,
  windows: 0.7,
  tests: 0.2,
  definitions: 0.25,
  besideTask: 0.5,
};
const MAX = { errors: 200, files: 100, linesPerFile: 30, wholeLines: 60, tests: 10, commands: 3 };

export async function prepareFix(
  given: ValidationOutput,
  root: string,
  context: BriefContext,
): Promise<Prepared<FixDetails>> {
  const { guard, run, corpus, tokenizer, task } = context;
  const output = guard.pass(
    "(output)",
    readableOutput(given.output, (message) => run.warn(message)),
  );
  const validation = { ...given, output, command: given.command && guard.pass("(command)", given.command) };
  const failure = analyseOutput(validation, finderOver(await corpus.files(), root, output, corpus));
  const { status, errors } = failure;
  for (const warning of failure.warnings) run.warn(warning);
  // If there are errors, warnings are only listed and get no source.
  const mostSevere = errors.filter(({ severity }) => severity === errors[0]?.severity);
  const worst = mostSevere.slice(0, MAX.errors);
  const outside = [
    ...new Set(worst.flatMap(({ file, inWorkspace }) => (file && !inWorkspace ? printablePath(file) : []))),
  ];
  if (outside.length > 0)
    run.warn(`No source is shown for what is ignored or outside the workspace: ${listSome(outside, 3)}.`);
  const places = Array.from(linesAtFault(worst), ([path, lines]) => ({ path, lines: [...new Set(lines)] }));
  const faults: [PackFile, number[]][] = [];
  for (const { path, lines } of places.slice(0, MAX.files))
    faults.push([await packFileAt(context, path), lines.slice(0, MAX.linesPerFile)]);
  if (
    mostSevere.length > MAX.errors ||
    places.length > MAX.files ||
    places.some(({ lines }) => lines.length > MAX.linesPerFile)
  )
    run.warn(
      `Source is looked up for the first ${MAX.errors} errors only, in up to ${MAX.files} files and at ${MAX.linesPerFile} lines of each.`,
    );
  const failures = distinctFailures(errors);
  const worstFailures = distinctFailures(worst);
  const definitions = worst.length > 0 ? await findDefinitions(worst, context) : [];
  const tests = await findFailedTests(
    worstFailures.slice(0, MAX.tests).map(([first]) => first),
    context,
  );
  const suspects = await findSuspects(tests, context);
  const commands = await testCommands(tests, context);
  const isUnderstood = failure.warnings.length === 0;
  const { text: shownOutput, starts } = isUnderstood
    ? withoutRepeats(output, failures)
    : { text: output, starts: [] };

  const fill = async (plan: Plan, limit: number): Promise<Warning[]> => {
    const writer = new SectionWriter(plan, context, limit);
    const distinct = failures.length < errors.length ? `, ${formatNumber(failures.length)} distinct` : "";
    const intro = [
      `${describeStatus(failure, validation)}${errors.length > 0 ? ` It reports ${countErrors(errors)}${distinct}.` : ""}`,
      ...commands.map((command) => `Run again: ${command}`),
    ];
    writer.list(
      { name: "failure" },
      failures.slice(0, MAX.errors).map((each) => describeFailure(each, corpus)),
      writer.share(SHARES.errors, 150),
      { intro, total: failures.length },
    );
    const tokens = writer.share(isUnderstood ? SHARES.output : SHARES.unparsedOutput);
    if (status !== "passed" || errors.length > 0)
      writer.text({ name: "output" }, shownOutput, tokens, (room) =>
        excerptOf(shownOutput, starts.slice(0, MAX.errors), room, tokenizer.count),
      );
    addFaults(writer, faults, (packFile, line) => windowAt(packFile, line, 3), limit);
    addFaults(
      writer,
      faults,
      (packFile, line) => enclosingAt(packFile, line) ?? windowAt(packFile, line),
      plan.used + writer.left * SHARES.windows,
    );
    // Suspects are ranked and definitions are not, so these steps leave most of the room to the suspects.
    const upTo = (share: number): number => (suspects.length > 0 ? plan.used + writer.left * share : limit);
    const testLimit = upTo(SHARES.tests);
    for (const { packFile, range } of tests)
      plan.addSource({ packFile, reasons: ["a failed test"] }, [range], testLimit);
    const definitionLimit = upTo(SHARES.definitions);
    for (const definition of definitions) await addDefinition(plan, definition, context, definitionLimit);
    addFaults(writer, faults, windowAt, upTo(SHARES.tests));
    // The code for the user's own task is added after this, and needs room.
    await addSuspects(plan, suspects, context, upTo(task ? SHARES.besideTask : 1));
    dropShownMisses(plan);
    const unseen = faults.filter(([packFile, lines]) =>
      lines.some((line) => line <= packFile.lines.count && !coversLine(plan.rangesOf(packFile), line)),
    );
    for (const path of unseen.map(([packFile]) => packFile.file.path))
      plan.omitted.set(path, { path, reason: "over the budget: not every error's line is shown" });
    return [
      ...writer.warnings,
      ...(unseen.length > 0
        ? [`The budget has no room for all the errors' source in ${plural(unseen.length, "file")}.`]
        : []),
    ];
  };
  // Without a location, the output's words are the best thing to search for.
  const needsSearch = status !== "passed" && (faults.length + tests.length === 0 || !isUnderstood);
  const errorText =
    errors.length > 0 && isUnderstood
      ? worstFailures
          .slice(0, 10)
          .map((each) => describeFailure(each))
          .join("\n")
      : output;
  return {
    query: [task, needsSearch || task ? errorText : ""].join("\n").trim(),
    isDerived: true,
    fill,
    details: { status, errors },
  };
}

async function testCommands(tests: readonly FailedTest[], context: BriefContext): Promise<Warning[]> {
  const commands = new Set<string>();
  for (const { file } of new Set(tests.map(({ packFile }) => packFile))) {
    const command = await testCommandFor(file, context);
    if (command) commands.add(context.guard.pass("(command)", command));
  }
  return [...commands].slice(0, MAX.commands);
}

function countErrors(errors: readonly ValidationError[]): string {
  const counts = (["error", "warning"] as const).map(
    (severity) => [errors.filter((each) => each.severity === severity).length, severity] as const,
  );
  return counts
    .filter(([count]) => count > 0)
    .map(([count, noun]) => plural(count, noun))
    .join(" and ");
}

function addFaults(
  { plan }: SectionWriter,
  faults: readonly [PackFile, number[]][],
  rangeAt: typeof windowAt,
  limit: number,
): void {
  for (const [packFile, lines] of faults) {
    const inclusion = { packFile, reasons: ["an error points here"] };
    for (const line of lines) plan.addSource(inclusion, [rangeAt(packFile, line)], limit);
    // An error without a line, such as a formatter's, concerns the whole file.
    if (lines.length === 0) plan.addSource(inclusion, [windowAt(packFile, 1, MAX.wholeLines)], limit);
  }
}

/** Adds a definition's source if it is short. A large type is shown by its members' signatures. */
async function addDefinition(
  plan: Plan,
  { path, symbol: index = -1, reason }: Definition,
  context: BriefContext,
  limit: number,
): Promise<void> {
  const packFile = await packFileAt(context, path);
  const symbol = packFile.outline.symbols[index];
  if (!symbol) return;
  const [inclusion, members] = [
    { packFile, reasons: [reason] },
    packFile.outline.symbols.filter(({ container }) => container === index),
  ];
  const isShort = lengthOf(rangeOf(symbol)) <= (members.length > 0 ? MAX.wholeLines : MAX_ENCLOSING_LINES);
  const isAdded =
    (isShort && plan.addSource(inclusion, [rangeOf(symbol)], limit)) ||
    plan.addSignatures(inclusion, [symbol, ...members], limit) ||
    plan.addSignatures(inclusion, [symbol], limit);
  if (isAdded) plan.addReasons(inclusion);
  else
    plan.omitted.set(`${path}#${symbol.name}`, {
      path,
      reason: "over the budget",
      ranges: [rangeOf(symbol)],
      target: `${path}#${symbol.name}`,
    });
}
