import { sum } from "../../../core/collections.js";
import { type CodeSymbol, isCallable, type LineRange, rangeOf } from "../../../core/outline.js";
import { coversLine, mergeRanges } from "../../../core/ranges.js";
import type { Plan } from "../plan.js";
import { type Prospect, pieceAt, plainValue } from "./prospects.js";
import type { Tuning } from "./tuning.js";

/** A run of a file's pieces that can be chosen at once. `to` is past its last. */
export interface Form {
  from: number;
  to: number;
  /** What having all of it adds to the value of its pieces. */
  bonus: number;
}

/** Each chunk, each function of several chunks, and the whole file. */
export function formsOf({ sheet, pieces, value }: Prospect, tuning: Tuning): Form[] {
  const functions = sheet.outline.symbols.flatMap((symbol): Form | [] => {
    if (!isCallable(symbol.kind)) return [];
    const { startLine, endLine } = rangeOf(symbol);
    const [from, to] = [pieceAt(pieces, startLine), Math.min(pieces.length, pieceAt(pieces, endLine) + 1)];
    if (to - from < 2) return [];
    return { from, to, bonus: tuning.functionBonus * sum(pieces.slice(from, to), plainValue) };
  });
  const chunks = pieces.map((_, from) => ({ from, to: from + 1, bonus: 0 }));
  return [...chunks, ...functions, { from: 0, to: pieces.length, bonus: tuning.fileBonus * value }];
}

/** Adds the lines with the signatures of what they start inside: both or neither. */
export function addSlices(
  plan: Plan,
  prospect: Prospect,
  wanted: readonly LineRange[],
  limit: number,
): boolean {
  const { sheet } = prospect;
  const ranges = mergeRanges([...plan.rangesOf(sheet), ...wanted]);
  const starts = ranges.filter((range) => wanted.some(({ startLine }) => startLine === range.startLine));
  const enclosing = enclosingOf(prospect, starts).filter(({ line }) => !coversLine(ranges, line));
  const reserve = plan.signaturesCost(sheet, enclosing);
  if (!plan.addSource(prospect, wanted, Math.min(limit, plan.room) - reserve)) return false;
  plan.addSignatures(prospect, enclosing, plan.room);
  return true;
}

/** The symbols that these ranges start inside. Of a heading, the slice's label says all there is. */
export function enclosingOf({ sheet }: Prospect, ranges: readonly LineRange[]): CodeSymbol[] {
  return sheet.outline.symbols.filter(
    ({ kind, line, endLine }) =>
      kind !== "heading" && ranges.some(({ startLine }) => line < startLine && startLine <= endLine),
  );
}
