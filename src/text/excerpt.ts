import { mergeRanges } from "../core/ranges.js";
import { largestFitting } from "./fitting.js";
import { type Count, cutToTokens, joinWindows } from "./truncation.js";

/** The most lines that are kept for one error report. */
const LINES_PER_REPORT = 40;
const LEAST_LINES = 8;

/**
 * Shortens a program's output to `tokens`. It keeps the lines that follow each of `starts`, or the first
 * lines if there are no starts. It always keeps the last lines, where tools print their summary.
 */
export function excerptOf(output: string, starts: readonly number[], tokens: number, count: Count): string {
  if (output.length <= tokens * 20 && count(output) <= tokens) return output;
  const lines = output.trimEnd().split("\n");
  const excerpt = (some: readonly number[], length: number, tail: number): string =>
    joinWindows(
      lines,
      mergeRanges([
        ...some.map((startLine) => ({ startLine, endLine: Math.min(lines.length, startLine + length - 1) })),
        { startLine: Math.max(1, lines.length - tail + 1), endLine: lines.length },
      ]),
    );
  const largest = (most: number, textOf: (size: number) => string): string | undefined => {
    const size = largestFitting(most, (each) => count(textOf(each)) <= tokens);
    return size > 0 ? textOf(size) : undefined;
  };
  const aroundReports = (): string | undefined =>
    largest(LINES_PER_REPORT, (size) => excerpt(starts, LEAST_LINES + size, LEAST_LINES)) ??
    largest(starts.length, (size) => excerpt(starts.slice(0, size), LEAST_LINES, LEAST_LINES));
  return (
    (starts.length > 0 ? aroundReports() : undefined) ??
    largest(lines.length, (size) => excerpt([1], size, size)) ??
    cutToTokens(output, tokens, count)
  );
}
