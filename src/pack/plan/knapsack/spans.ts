import { sum } from "../../../core/collections.js";
import type { CodeSymbol, LineRange } from "../../../core/outline.js";
import { coversLine, mergeRanges } from "../../../core/ranges.js";
import type { PackFile } from "../pack-file.js";
import type { InclusionRequest, Plan } from "../plan.js";
import { baseValue, type Candidate } from "./candidates.js";
import type { Tuning } from "./tuning.js";

/** A run of a file's pieces that is chosen as a unit. `to` is exclusive. */
export interface Span {
  from: number;
  to: number;
  /** The value that the whole span has beyond that of its pieces. */
  bonus: number;
}

/** Lists a file's spans: each chunk, each function of several chunks, and the whole file. */
export function spansOf({ stored, pieces, value }: Candidate, tuning: Tuning): Span[] {
  const spans = pieces.map((_, from): Span => ({ from, to: from + 1, bonus: 0 }));
  for (const { from, to } of stored.functions)
    if (to - from > 1)
      spans.push({ from, to, bonus: tuning.functionBonus * sum(pieces.slice(from, to), baseValue) });
  spans.push({ from: 0, to: pieces.length, bonus: tuning.fileBonus * value });
  return spans;
}

/** Adds lines together with the signatures of their enclosing symbols, or adds nothing. */
export function addSlices(
  plan: Plan,
  inclusion: InclusionRequest,
  wanted: readonly LineRange[],
  limit: number,
): boolean {
  const { packFile } = inclusion;
  const ranges = mergeRanges([...plan.rangesOf(packFile), ...wanted]);
  const starts = ranges.filter((range) => wanted.some(({ startLine }) => startLine === range.startLine));
  const enclosing = enclosingOf(packFile, starts).filter(({ line }) => !coversLine(ranges, line));
  const reserve = plan.signaturesCost(packFile, enclosing);
  if (!plan.addSource(inclusion, wanted, Math.min(limit, plan.room) - reserve)) return false;
  plan.addSignatures(inclusion, enclosing, plan.room);
  return true;
}

/** Finds the symbols that these ranges start inside. Headings are skipped, since a slice's label names them. */
export function enclosingOf(packFile: PackFile, ranges: readonly LineRange[]): CodeSymbol[] {
  return packFile.outline.symbols.filter(
    (symbol) => symbol.kind !== "heading" && startsInside(ranges, symbol),
  );
}

function startsInside(ranges: readonly LineRange[], { line, endLine }: CodeSymbol): boolean {
  for (const { startLine } of ranges) if (line < startLine && startLine <= endLine) return true;
  return false;
}
