import { type Chunk, type CodeSymbol, type LineRange, rangeOf } from "../core/outline.js";
import type { Lines } from "../text/lines.js";
import { addUnbroken, addUnits, addVerbatim, indentOf, layoutBreaks, SECTION, type Unit } from "./breaks.js";
import { chunkLines } from "./chunks.js";
import { LineTypes } from "./line-types.js";
import { type Mark, widenMarks } from "./marks.js";

/** What a language knows about a text, beyond its symbols and its layout. */
export interface Hints {
  /** Routes, schemas and the like. Each mark covers the whole statement that contains it. */
  marks?: readonly Mark[];
  /** Strings and comments of several lines. */
  verbatim?: readonly LineRange[];
  /** Decorators, each with the line after it. */
  unbroken?: readonly LineRange[];
  /** Lines at which something new starts, such as a notebook's cells. */
  sections?: readonly number[];
}

/** Splits a text with symbols into typed chunks. */
export function chunkCode(lines: Lines, symbols: readonly CodeSymbol[], hints: Hints): Chunk[] {
  const breaks = layoutBreaks(lines);
  addVerbatim(breaks, hints.verbatim ?? []);
  addUnbroken(breaks, hints.unbroken ?? []);
  const units: Unit[] = [];
  for (const symbol of symbols) {
    const { startLine, endLine } = rangeOf(symbol);
    units.push({ startLine, endLine, depth: (units[symbol.container ?? -1]?.depth ?? -1) + 1 });
  }
  const owners = innermostByLine(lines, units);
  const marks = widenMarks(hints.marks ?? [], { lines, breaks, units });
  // Only top-level marks add breaks, since a break at a nested mark would cut the statement around it.
  const outermost = marks.filter(
    ({ startLine }) => owners[startLine] === -1 && indentOf(lines, startLine) === 0,
  );
  addUnits(breaks, units.concat(outermost.map((mark) => ({ ...mark, depth: 0 }))));
  for (const line of hints.sections ?? []) breaks[line] = SECTION;

  const types = new LineTypes(lines, symbols, owners, marks);
  return chunkLines(lines, breaks, (chunk, next) => types.mayJoin(chunk, next)).map((range) => {
    const type = types.of(range);
    return type ? { ...range, type } : range;
  });
}

/**
 * Returns for each line the index of the innermost unit that holds it, or -1. The
 * units must be in source order.
 */
function innermostByLine(lines: Lines, units: readonly Unit[]): Int32Array {
  const owners = new Int32Array(lines.count + 1).fill(-1);
  const open: number[] = [];
  for (let line = 1, next = 0; line <= lines.count; line++) {
    while ((units[open.at(-1) ?? -1]?.endLine ?? line) < line) open.pop();
    while ((units[next]?.startLine ?? line + 1) <= line) open.push(next++);
    owners[line] = open.at(-1) ?? -1;
  }
  return owners;
}
