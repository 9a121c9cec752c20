import { type CodeSymbol, type LineRange, rangeOf } from "../core/outline.js";
import type { Lines } from "../text/lines.js";

/** For each line, by its number, the cost of starting a chunk there. */
export type Breaks = Uint8Array;

/** The cost at a top-level symbol or a heading. A member costs one more for each level that it is nested. */
export const SECTION = 0;
/** Costs from here on come from the layout alone: one step for a missing blank line, two for each indent. */
export const LAYOUT = 8;
const MAX_INDENT = 32;
const MID_STATEMENT = LAYOUT + 2 * MAX_INDENT + 2;
const BLANK = MID_STATEMENT + 1;

const CONTINUATION = /[)\]}.?:|&>{]|<\/|\*[ /\n]|(?:else|elif|except|finally|catch)\b/y;
/** Comments and decorators, which belong to the line below them. */
const LEAD_IN = /\/[/*]|[#@]|\*[ /\n]/y;
const HEADING = /#{1,6} |.+\n(?:={3,}|-{3,}|~{4,})$/my;
const FENCE = / {0,3}(?:```|~~~(?!~))/y;

export function codeBreaks(lines: Lines, symbols: readonly CodeSymbol[]): Breaks {
  const breaks = layoutBreaks(lines);
  const afterSymbol = new Uint8Array(breaks.length + 1).fill(BLANK);
  const depths: number[] = [];
  const starts = symbols.map((symbol) => {
    const depth = Math.min(LAYOUT - 1, (depths[symbol.container ?? -1] ?? SECTION - 1) + 1);
    depths.push(depth);
    lower(afterSymbol, symbol.endLine + 1, depth);
    return rangeOf(symbol).startLine;
  });
  // Blank lines and closing brackets stay with the symbol before them.
  for (let line = 1; line < breaks.length; line++) {
    const cost = afterSymbol[line] ?? BLANK;
    if ((breaks[line] ?? BLANK) >= MID_STATEMENT) lower(afterSymbol, line + 1, cost);
    else lower(breaks, line, cost);
  }
  for (const [index, line] of starts.entries()) lower(breaks, line, depths[index] ?? SECTION);
  return breaks;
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

/** For a document whose headings and code blocks are known. */
export function proseBreaks(lines: Lines, headings: readonly number[], fenced: readonly LineRange[]): Breaks {
  const breaks = layoutBreaks(lines);
  for (const { startLine, endLine } of fenced) {
    for (let line = startLine + 1; line <= endLine; line++) breaks[line] = fencedCost(breaks[line] ?? BLANK);
  }
  for (const line of headings) breaks[line] = SECTION;
  return breaks;
}

function fencedCost(cost: number): number {
  return Math.max(cost, Math.min(MID_STATEMENT, cost + MAX_INDENT));
}

/** Indentation finds the statements of any language, and the cases in a file of tests. */
function layoutBreaks(lines: Lines): Breaks {
  const { text } = lines;
  const breaks = new Uint8Array(lines.count + 1).fill(BLANK);
  let followsLeadIn = false;
  for (let line = 1; line <= lines.count; line++) {
    const start = lines.offsetOf(line);
    let first = start;
    while (text[first] === " " || text[first] === "\t") first++;
    if (first < text.length && text[first] !== "\n") {
      const cost = LAYOUT + 2 * Math.min(first - start, MAX_INDENT) + (breaks[line - 1] === BLANK ? 0 : 1);
      breaks[line] = followsLeadIn || matchesAt(CONTINUATION, text, first) ? MID_STATEMENT : cost;
    }
    followsLeadIn = matchesAt(LEAD_IN, text, first);
  }
  return breaks;
}

function lower(costs: Uint8Array, line: number, cost: number): void {
  if (cost < (costs[line] ?? 0)) costs[line] = cost;
}

function matchesAt(sticky: RegExp, text: string, offset: number): boolean {
  sticky.lastIndex = offset;
  return sticky.test(text);
}
