import type { ChunkType, LineRange } from "../core/outline.js";
import type { Lines } from "../text/lines.js";
import { type Breaks, indentOf, MID_STATEMENT } from "./breaks.js";
import { type Span, skipSpaceBefore } from "./spans.js";

/** The chunk types that say what code is for. A chunk with several marks gets the type listed first. */
export const MARK_TYPES = ["test", "route", "schema", "component", "config"] as const satisfies ChunkType[];

export interface Mark extends LineRange {
  type: (typeof MARK_TYPES)[number];
}

/** Returns the lines that a span touches, ignoring its trailing whitespace. */
export function linesOf(lines: Lines, { start, end }: Span): LineRange {
  const last = Math.max(start, skipSpaceBefore(lines.text, end) - 1);
  return { startLine: lines.lineAt(start), endLine: lines.lineAt(last) };
}

interface Text {
  lines: Lines;
  /** The breaks that follow from indentation and blank lines alone. */
  breaks: Breaks;
  /** The symbols' lines, including their comments. */
  units: readonly LineRange[];
}

/**
 * Widens each mark to its statement or symbol, with the decorators and the comment above. The result is
 * sorted and disjoint: a mark inside another is dropped, so a route that a test sets up is part of the test.
 */
export function widenMarks(marks: readonly Mark[], { lines, breaks, units }: Text): Mark[] {
  if (marks.length === 0) return [];
  const ends = new Map(units.toReversed().map(({ startLine, endLine }) => [startLine, endLine]));
  const continues = (line: number): boolean => breaks[line] === MID_STATEMENT;
  const widened: Mark[] = [];
  for (const mark of marks.toSorted((a, b) => a.startLine - b.startLine || b.endLine - a.endLine)) {
    const taken = widened.at(-1)?.endLine ?? 0;
    let { startLine, endLine } = mark;
    if (startLine <= taken) continue;
    while (startLine > taken + 1 && continues(startLine) && !lines.isBlank(startLine - 1)) startLine--;
    endLine = Math.max(endLine, ends.get(startLine) ?? 0);
    const indent = indentOf(lines, startLine);
    for (let line = endLine + 1; line <= lines.count; line++) {
      if (lines.isBlank(line)) continue;
      const deeper = indentOf(lines, line) - indent;
      if (deeper < 0 || (deeper === 0 && !continues(line))) break;
      endLine = line;
    }
    widened.push({ startLine, endLine, type: mark.type });
  }
  return widened;
}
