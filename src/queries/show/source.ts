import type { LineRange } from "../../core/outline.js";
import { coversLine, formatRange, mergeRanges, subtractRanges } from "../../core/ranges.js";
import { largestFitting } from "../../text/fitting.js";
import { shorten } from "../../text/lines.js";
import { shownPath } from "../../text/shown-path.js";
import { type Count, countLines, GAP } from "../../text/truncation.js";
import type { Excerpt } from "./read.js";

export interface Source {
  text: string;
  /** The lines that the text includes. */
  ranges: LineRange[];
  isCut: boolean;
}

/** In a truncated source, one minified line must not crowd out all the others. */
const MAX_CUT_LINE = 300;
/** No tokenizer puts more characters than this in a token, on average. */
const MAX_TOKEN_LENGTH = 100;

/**
 * Renders numbered lines within `tokens`. If they do not all fit, it shows the members' declarations, the
 * first lines, or the lines around the named line. Returns undefined if not even a truncation note fits.
 */
export function fitSource(excerpt: Excerpt, tokens: number, count: Count): Source | undefined {
  const { ranges, declarations, focus, lines } = excerpt;
  const fits = ({ text }: Source): boolean =>
    text.length <= tokens * MAX_TOKEN_LENGTH && count(text) <= tokens;
  const whole = { text: numbered(excerpt, ranges, Number.POSITIVE_INFINITY), ranges, isCut: false };
  if (fits(whole)) return whole;

  const all = ranges.flatMap(({ startLine, endLine }) =>
    Array.from({ length: Math.min(endLine, lines.count) - startLine + 1 }, (_, at) => startLine + at),
  );
  const isOutline = focus === undefined && declarations.length > 0;
  const wanted = isOutline
    ? [...new Set(declarations)].filter((line) => coversLine(ranges, line))
    : all.sort((a, b) => Math.abs(a - (focus ?? 0)) - Math.abs(b - (focus ?? 0)));
  const cutTo = (size: number): Source => {
    const kept = mergeRanges(wanted.slice(0, size).map((line) => ({ startLine: line, endLine: line })));
    const note = noteOfCut(excerpt, kept, isOutline ? wanted.length - size : undefined);
    return { text: numbered(excerpt, kept, MAX_CUT_LINE) + note, ranges: kept, isCut: true };
  };
  const source = cutTo(largestFitting(wanted.length, (size) => fits(cutTo(size))));
  return fits(source) ? source : undefined;
}

function numbered({ lines }: Excerpt, ranges: readonly LineRange[], maxLength: number): string {
  const rows: string[] = [];
  for (const { startLine, endLine } of ranges) {
    for (let line = startLine; line <= Math.min(endLine, lines.count); line++) {
      const text = lines.slice({ startLine: line, endLine: line }).replace(/\n$/, "");
      rows.push(text === "" ? `${line}\n` : `${line} ${shorten(text, maxLength)}\n`);
    }
  }
  return rows.join("");
}

/**
 * Describes what was truncated. For an outline, `unlisted` is the number of declarations that did not fit.
 */
function noteOfCut(excerpt: Excerpt, kept: readonly LineRange[], unlisted: number | undefined): string {
  const { path, ranges } = excerpt;
  const gaps = ranges.flatMap((range) => subtractRanges(range, kept));
  const [first, last] = [gaps.at(unlisted === undefined ? 0 : -1), gaps.at(-1)];
  if (!first || !last) return `${GAP} long lines are cut\n`;
  if (unlisted === 0) return `${GAP} declarations only, of ${countLines(ranges)} lines\n`;
  const rest = [...new Set([first, last])]
    .map((gap) => `${shownPath(excerpt, path)}:${formatRange(gap)}`)
    .join(" ");
  return unlisted === undefined
    ? `${GAP} not shown: ${rest}\n`
    : `${GAP} declarations only, and ${unlisted} more in ${rest}\n`;
}
