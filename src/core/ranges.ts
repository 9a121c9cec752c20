import { countLeading } from "./collections.js";
import type { LineRange } from "./outline.js";

/** Sorts ranges and joins those that touch or overlap. */
export function mergeRanges(ranges: readonly LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const { startLine, endLine } of ranges.toSorted((a, b) => a.startLine - b.startLine)) {
    const last = merged.at(-1);
    if (last && startLine <= last.endLine + 1) last.endLine = Math.max(last.endLine, endLine);
    else merged.push({ startLine, endLine });
  }
  return merged;
}

export function overlaps(a: LineRange, b: LineRange): boolean {
  return a.startLine <= b.endLine && b.startLine <= a.endLine;
}

export function coversLine(ranges: readonly LineRange[], line: number): boolean {
  return ranges.some((range) => range.startLine <= line && line <= range.endLine);
}

/** Like `coversLine`, but uses binary search, so the ranges must be sorted and disjoint. */
export function mergedCoverLine(ranges: readonly LineRange[], line: number): boolean {
  return (ranges[countLeading(ranges, ({ endLine }) => endLine < line)]?.startLine ?? Infinity) <= line;
}

/** Formats a range as `10-80`, the form that follows a path. */
export function formatRange({ startLine, endLine }: LineRange): string {
  return `${startLine}-${endLine}`;
}

/** Parses `10-80` or a single line number. */
export function parseRange(text: string): LineRange | undefined {
  const [, start, end = start] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  return start ? { startLine: Number(start), endLine: Number(end) } : undefined;
}

/** The pieces of `range` that the sorted, disjoint `ranges` leave uncovered. */
export function subtractRanges(range: LineRange, ranges: readonly LineRange[]): LineRange[] {
  const pieces: LineRange[] = [];
  let startLine = range.startLine;
  for (let at = countLeading(ranges, ({ endLine }) => endLine < range.startLine); at < ranges.length; at++) {
    const other = ranges[at] as LineRange;
    if (other.startLine > range.endLine) break;
    if (other.startLine > startLine) pieces.push({ startLine, endLine: other.startLine - 1 });
    startLine = other.endLine + 1;
  }
  if (startLine <= range.endLine) pieces.push({ startLine, endLine: range.endLine });
  return pieces;
}

/** Formats an id such as `path:10-80`, which requests accept as a path. */
export function idOf(path: string, range: LineRange): string {
  return `${path}:${formatRange(range)}`;
}
