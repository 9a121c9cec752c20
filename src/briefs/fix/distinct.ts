import type { ValidationError } from "../../builders/errors/failure.js";
import type { Frame } from "../../builders/errors/reader.js";
import { groupBy } from "../../core/collections.js";
import type { FromFolder } from "../../core/current-folder.js";
import { shownPath } from "../../text/shown-path.js";
import { GAP } from "../../text/truncation.js";
import { formatNumber, listSome } from "../../text/wording.js";
import { indented } from "../sections.js";

/** Errors that are repeats of one failure, in the output's order. */
export type SameErrors = [ValidationError, ...ValidationError[]];

const MAX_LISTED = { tests: 10, places: 30, frames: 5, variants: 3 };

/** Masks the values that differ between the cases of a parameterised test. */
function shapeOf(text: string): string {
  return text.replace(/"[^"\n]{0,200}"|'[^'\n]{0,200}'|0x[\da-f]+|\d+/g, "_").trim();
}

function firstLineOf({ message }: ValidationError): string {
  return message.split("\n", 1)[0] as string;
}

/**
 * Groups repeated errors. Tests share a failure if they fail on the same line with the same words. A tool's errors do
 * if they differ only in their locations.
 */
export function distinctFailures(errors: readonly ValidationError[]): SameErrors[] {
  const keyOf = (error: ValidationError): string => {
    const { tool, severity, code, test, file, line, message, trace } = error;
    const what = test ? [file, line, shapeOf(firstLineOf(error))] : [message, trace];
    return JSON.stringify([tool, severity, code, what]);
  };
  return [...groupBy(errors, keyOf).values()] as SameErrors[];
}

function placeOf({ file, line, column }: Partial<Frame>, from: FromFolder): string {
  return file ? [shownPath(from, file), line, column].filter(Boolean).join(":") : "";
}

export function describeFailure(errors: SameErrors, from: FromFolder = {}): string {
  const placeOfError = (error: ValidationError): string => placeOf(error, error.inWorkspace ? from : {});
  const [first] = errors;
  const distinct = (textOf: (error: ValidationError) => string): string[] => [...new Set(errors.map(textOf))];
  const [said, ...more] = first.message.split("\n");
  const tests = distinct(({ test }) => test ?? "").filter(Boolean);
  const [variants, places] = [distinct(firstLineOf).slice(1), distinct(placeOfError).slice(1)];
  const frames = first.trace.map(({ file, line }) => placeOf({ file, line }, from));
  const subject = tests.length === 1 ? "the test" : `${formatNumber(tests.length)} tests:`;
  const below = [
    ...more,
    variants.length > 0 && `also: ${listSome(variants, MAX_LISTED.variants)}`,
    tests.length > 0 && `in ${subject} ${listSome(tests, MAX_LISTED.tests)}`,
    places.length > 0 && `also at ${listSome(places, MAX_LISTED.places)}`,
    frames.length > 0 && `see ${listSome(frames, MAX_LISTED.frames)}`,
  ].filter((line) => line !== false);
  const head = [placeOfError(first), first.severity, first.code].filter(Boolean).join(" ");
  const times = errors.length > 1 ? ` (${formatNumber(errors.length)} times)` : "";
  return [`${head}${times}: ${said}`, ...below.map(indented)].join("\n");
}

/**
 * Removes the repeats of each test failure from the output. Also returns the lines at which the remaining reports
 * start.
 */
export function withoutRepeats(
  output: string,
  failures: readonly SameErrors[],
): { text: string; starts: number[] } {
  const lines = output.split("\n");
  const allStarts = [...new Set(failures.flat().map(({ outputLine }) => outputLine))].sort((a, b) => a - b);
  const ends = new Map(allStarts.map((start, at) => [start, allStarts[at + 1] ?? lines.length + 1]));
  const reportAt = (start: number): string[] =>
    lines.slice(start - 1, (ends.get(start) ?? start) - 1).map(shapeOf);
  const firsts = new Set(failures.map(([{ outputLine }]) => outputLine));
  const isCut = new Uint8Array(lines.length);
  for (const [first, ...repeats] of failures.filter(([{ test }, repeat]) => test && repeat)) {
    const said = new Set(reportAt(first.outputLine).filter((line) => /\p{L}/u.test(line)));
    // Parsers do not say where a report ends. Whatever follows its last repeated line may be a summary, so that is
    // kept.
    for (const start of new Set(repeats.map(({ outputLine }) => outputLine)))
      if (!firsts.has(start))
        isCut.fill(1, start - 1, start + reportAt(start).findLastIndex((line) => said.has(line)));
  }
  const [kept, starts] = [[] as string[], [] as number[]];
  for (const [at, line] of lines.entries()) {
    if (firsts.has(at + 1)) starts.push(kept.length + 1);
    if (!isCut[at]) kept.push(line);
    else if (!isCut[at - 1]) kept.push(`${GAP} (the same failure again)`);
  }
  return { text: kept.join("\n"), starts };
}
