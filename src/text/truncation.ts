import { sum } from "../core/collections.js";
import { type Notice, overBudget } from "../core/notice.js";
import type { LineRange } from "../core/outline.js";
import { mergeRanges, subtractRanges } from "../core/ranges.js";
import { largestFitting } from "./fitting.js";
import { printablePath } from "./wording.js";

export type Count = (text: string) => number;

export const MAX_LINE_LENGTH = 2000;
export const CONTEXT_LINES = 10;
/** Marks omitted text. */
export const GAP = "...";
/** A cut moves back to a line's end if that loses no more than this share. */
const MAX_RETREAT = 0.03;

/** The first `length` code units, or one fewer where that would divide a character. */
export function leading(text: string, length: number): string {
  return text.slice(0, (text.codePointAt(length - 1) ?? 0) > 0xffff ? length - 1 : length);
}

export function cutLine(line: string): string {
  return line.length > MAX_LINE_LENGTH ? leading(line, MAX_LINE_LENGTH) + GAP : line;
}

/** Returns about `length` characters of a long line, around the first span that `weigh` scores highest. */
export function excerptOfLine(line: string, length: number, weigh: (text: string) => number): string {
  // The spans overlap, so that a word cut by one span is whole in the next.
  const step = Math.ceil(length / 4);
  let best = { at: 0, weight: 0 };
  for (let at = 0; at < line.length; at += step) {
    const weight = weigh(line.slice(at, at + 2 * step));
    if (weight > best.weight) best = { at, weight };
  }
  const [start, end] = [Math.max(0, best.at - step), best.at + 3 * step];
  return (start > 0 ? GAP : "") + line.slice(start, end).toWellFormed() + (end < line.length ? GAP : "");
}

export function longLineWarning(path: string, line: number): Notice {
  return overBudget(
    `${printablePath(path)}:${line} is too long for the budget, so only the part around the match is shown.`,
  );
}

/**
 * Chooses at most `maxLines` lines around the targets, or the first lines if there are no targets. Windows
 * shrink before any target is dropped, and later targets are dropped first.
 */
export function windowsOf(
  lineCount: number,
  maxLines: number,
  targets: readonly number[],
  radius: number,
): LineRange[] {
  const inside = [...new Set(targets)].filter(
    (line) => Number.isInteger(line) && line >= 1 && line <= lineCount,
  );
  if (lineCount <= maxLines || inside.length === 0)
    return Math.min(lineCount, maxLines) > 0
      ? [{ startLine: 1, endLine: Math.min(lineCount, maxLines) }]
      : [];
  const around = (lines: number): LineRange[] =>
    mergeRanges(
      inside.slice(0, maxLines).map((line) => ({
        startLine: Math.max(1, line - lines),
        endLine: Math.min(lineCount, line + lines),
      })),
    );
  return around(
    largestFitting(Math.min(radius, lineCount), (lines) => countLines(around(lines)) <= maxLines),
  );
}

export function countLines(ranges: readonly LineRange[]): number {
  return sum(ranges, ({ startLine, endLine }) => endLine - startLine + 1);
}

export function gapsBetween(kept: readonly LineRange[], lineCount: number): LineRange[] {
  return lineCount === 0 ? [] : subtractRanges({ startLine: 1, endLine: lineCount }, kept);
}

/** The lines of the ranges, with a mark wherever others are left out. */
export function joinWindows(lines: readonly string[], kept: readonly LineRange[]): string {
  const windows = kept.map(({ startLine, endLine }) =>
    lines
      .slice(startLine - 1, endLine)
      .map(cutLine)
      .join("\n"),
  );
  const before = lines.length > 0 && kept[0]?.startLine !== 1 ? [GAP] : [];
  const after = (kept.at(-1)?.endLine ?? lines.length) < lines.length ? [GAP] : [];
  return [...before, ...(kept.length > 0 ? [windows.join(`\n${GAP}\n`)] : []), ...after].join("\n");
}

/** Truncates a text to `tokens`, including the marker of the cut. */
export function cutToTokens(text: string, tokens: number, count: Count, least = 0): string {
  const upTo = (length: number): string => leading(text, length) + GAP;
  const length = largestFitting(text.length - 1, (each) => count(upTo(each)) <= tokens);
  if (length === 0) return "";
  const atLineEnd = upTo(text.lastIndexOf("\n", length - 1) + 1);
  const cost = count(atLineEnd);
  return cost <= tokens && cost >= Math.max(least, tokens * (1 - MAX_RETREAT)) ? atLineEnd : upTo(length);
}

/** Divides `total` equally. What an item does not need goes to the others. */
export function equalShares(sizes: readonly number[], total: number): number[] {
  const shares = [...sizes];
  let [left, waiting] = [total, sizes.length];
  for (const at of [...sizes.keys()].sort((a, b) => (sizes[a] as number) - (sizes[b] as number))) {
    shares[at] = Math.max(0, Math.min(sizes[at] as number, Math.floor(left / waiting--)));
    left -= shares[at];
  }
  return shares;
}

/**
 * Divides `total` into integer shares in proportion to the sizes. Each gets at least
 * `least` if the total allows.
 */
export function proportionalShares(sizes: readonly number[], total: number, least: number): number[] {
  const floors = sizes.map((size) => Math.min(size, least));
  if (sum(sizes, Number) <= total) return [...sizes];
  if (sum(floors, Number) >= total) return equalShares(floors, total);
  const shares = [...floors];
  let [left, weight] = [total, sum(sizes, Number)];
  // The smallest items go first, because their minimum is furthest above their proportional share.
  for (const at of [...sizes.keys()].sort((a, b) => (sizes[a] as number) - (sizes[b] as number))) {
    const size = sizes[at] as number;
    shares[at] = Math.max(floors[at] as number, Math.floor((left * size) / weight));
    [left, weight] = [left - shares[at], weight - size];
  }
  return shares;
}
