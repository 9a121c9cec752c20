import type { LineRange } from "../core/outline.js";
import { mergeRanges } from "../core/ranges.js";
import type { Lines } from "../text/lines.js";
import { matchEnd } from "./spans.js";

/** The cost of starting a chunk at each line, indexed by line number. */
export type Breaks = Uint8Array;

/** The cost at a top-level symbol or a heading. A member costs one more for each level of nesting. */
export const SECTION = 0;
/**
 * Costs from this value up come from the layout alone: 1 for a missing blank line, and 2
 * for each column of indentation.
 */
export const LAYOUT = 8;
const MAX_INDENT = 32;
export const MID_STATEMENT = LAYOUT + 2 * MAX_INDENT + 2;
const BLANK = MID_STATEMENT + 1;

const CONTINUATION =
  /[)\]}.?:|&>{]|<\/|\*[ /\n]|"{3}|'{3}|`[;,)\n]|(?:else|elif|elsif|elseif|except|finally|catch|rescue)\b/y;
/**
 * Like `CONTINUATION`, for languages that close a block with a word. Elsewhere such a
 * word can be a variable's name.
 */
const CLOSING_WORD =
  /(?:end|ensure|after|then|do|fi|done|esac)(?:$|[),;]| (?:[<>|#]|--|(?:if|unless)\b))|end\.|until /imy;
/** Comments and decorators, which belong to the line below them. Ruby's `@total = 0` is neither. */
const LEAD_IN = /\/[/*]|#|@(?!\w+ (?:[-+|]*=|<<))|\*[ /\n]|--[- \n]/y;
const HEADING = /#{1,6} |.+\n(?:={3,}|-{3,}|~{4,})$/my;
const FENCE = / {0,3}(?:```|~~~(?!~))/y;

/** A definition, or what a chunk should treat as one. */
export interface Unit extends LineRange {
  /** The number of units that enclose this unit. */
  depth: number;
}

/** Makes it cheap to break before and after each unit. */
export function addUnits(breaks: Breaks, units: readonly Unit[]): void {
  const costOf = ({ depth }: Unit): number => Math.min(LAYOUT - 1, SECTION + depth);
  const afterUnit = new Uint8Array(breaks.length + 1).fill(BLANK);
  for (const unit of units) lower(afterUnit, unit.endLine + 1, costOf(unit));
  // Blank lines and closing brackets stay with the unit before them.
  for (let line = 1; line < breaks.length; line++) {
    const cost = afterUnit[line] ?? BLANK;
    if ((breaks[line] ?? BLANK) >= MID_STATEMENT) lower(afterUnit, line + 1, cost);
    else lower(breaks, line, cost);
  }
  for (const unit of units) lower(breaks, unit.startLine, costOf(unit));
}

/**
 * Discourages breaks inside strings and code blocks, whose indentation says
 * little about the surrounding text.
 */
export function addVerbatim(breaks: Breaks, ranges: readonly LineRange[]): void {
  for (const line of innerLines(ranges)) breaks[line] = fencedCost(breaks[line] ?? BLANK);
}

/** Keeps the lines of each range together for as long as they fit. */
export function addUnbroken(breaks: Breaks, ranges: readonly LineRange[]): void {
  for (const line of innerLines(ranges)) breaks[line] = Math.max(MID_STATEMENT, breaks[line] ?? BLANK);
}

/** Yields each line that is inside a range but is not its first line, once. */
function* innerLines(ranges: readonly LineRange[]): Generator<number> {
  const inner = mergeRanges(ranges.map(({ startLine, endLine }) => ({ startLine: startLine + 1, endLine })));
  for (const { startLine, endLine } of inner) for (let line = startLine; line <= endLine; line++) yield line;
}

export function textBreaks(lines: Lines): Breaks {
  const breaks = layoutBreaks(lines);
  let isFenced = false;
  for (let line = 1; line < breaks.length; line++) {
    const start = lines.offsetOf(line);
    const cost = breaks[line] ?? BLANK;
    if (isFenced) breaks[line] = fencedCost(cost);
    else if (cost === LAYOUT && matchesAt(HEADING, lines.text, start)) breaks[line] = SECTION;
    if (matchesAt(FENCE, lines.text, start)) isFenced = !isFenced;
  }
  return breaks;
}

function fencedCost(cost: number): number {
  return Math.max(cost, Math.min(MID_STATEMENT, cost + MAX_INDENT));
}

/**
 * Derives break costs from indentation, which finds the statements of any language
 * and the cases in a test file.
 */
export function layoutBreaks(lines: Lines): Breaks {
  const { text } = lines;
  const breaks = new Uint8Array(lines.count + 1).fill(BLANK);
  let followsLeadIn = false;
  for (let line = 1; line <= lines.count; line++) {
    const start = lines.offsetOf(line);
    const first = start + indentOf(lines, line);
    if (first < text.length && text[first] !== "\n") {
      const cost = LAYOUT + 2 * Math.min(first - start, MAX_INDENT) + (breaks[line - 1] === BLANK ? 0 : 1);
      const continues = matchesAt(CONTINUATION, text, first) || matchesAt(CLOSING_WORD, text, first);
      breaks[line] = followsLeadIn || continues ? MID_STATEMENT : cost;
    }
    followsLeadIn = matchesAt(LEAD_IN, text, first);
  }
  return breaks;
}

export function indentOf(lines: Lines, line: number): number {
  const start = lines.offsetOf(line);
  let first = start;
  while (lines.text[first] === " " || lines.text[first] === "\t") first++;
  return first - start;
}

function lower(costs: Uint8Array, line: number, cost: number): void {
  if (cost < (costs[line] ?? 0)) costs[line] = cost;
}

function matchesAt(sticky: RegExp, text: string, offset: number): boolean {
  return matchEnd(sticky, text, offset) >= 0;
}
