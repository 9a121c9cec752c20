import { sum } from "../../../core/collections.js";
import type { CodeSymbol, LineRange } from "../../../core/outline.js";
import { coversLine, mergeRanges } from "../../../core/ranges.js";
import type { Plan, Wish } from "../plan.js";
import type { Sheet } from "../sheet.js";
import { type Prospect, plainValue } from "./prospects.js";
import type { Tuning } from "./tuning.js";

/** A run of a file's pieces that can be chosen at once. `to` is past its last. */
export interface Form {
  from: number;
  to: number;
  /** What having all of it adds to the value of its pieces. */
  bonus: number;
}

/** Each chunk, each function of several chunks, and the whole file. */
export function formsOf({ stored, pieces, value }: Prospect, tuning: Tuning): Form[] {
  const forms = pieces.map((_, from): Form => ({ from, to: from + 1, bonus: 0 }));
  for (const { from, to } of stored.functions)
    if (to - from > 1)
      forms.push({ from, to, bonus: tuning.functionBonus * sum(pieces.slice(from, to), plainValue) });
  forms.push({ from: 0, to: pieces.length, bonus: tuning.fileBonus * value });
  return forms;
}

/** Adds the lines with the signatures of what they start inside: both or neither. */
export function addSlices(plan: Plan, wish: Wish, wanted: readonly LineRange[], limit: number): boolean {
  const { sheet } = wish;
  const ranges = mergeRanges([...plan.rangesOf(sheet), ...wanted]);
  const starts = ranges.filter((range) => wanted.some(({ startLine }) => startLine === range.startLine));
  const enclosing = enclosingOf(sheet, starts).filter(({ line }) => !coversLine(ranges, line));
  const reserve = plan.signaturesCost(sheet, enclosing);
  if (!plan.addSource(wish, wanted, Math.min(limit, plan.room) - reserve)) return false;
  plan.addSignatures(wish, enclosing, plan.room);
  return true;
}

/** The symbols that these ranges start inside. Of a heading, the slice's label says all there is. */
export function enclosingOf(sheet: Sheet, ranges: readonly LineRange[]): CodeSymbol[] {
  return sheet.outline.symbols.filter(
    ({ kind, line, endLine }) =>
      kind !== "heading" && ranges.some(({ startLine }) => line < startLine && startLine <= endLine),
  );
}
