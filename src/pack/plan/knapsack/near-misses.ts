import { groupBy, maxOf } from "../../../core/collections.js";
import { type LineRange, qualifiedName, rangeOf } from "../../../core/outline.js";
import { formatRange, mergeRanges, overlaps, subtractRanges } from "../../../core/ranges.js";
import { shortfall } from "../omissions.js";
import type { Omission, Plan } from "../plan.js";
import type { Sheet } from "../sheet.js";
import type { Copies } from "./copies.js";
import { type Piece, type Prospect, plainRate, plainValue } from "./prospects.js";
import type { Tuning } from "./tuning.js";

interface Miss {
  sheet: Sheet;
  range: LineRange;
  reason: string;
  value: number;
}

/** Records the best code that is not shown, best first. */
export function reportNearMisses(
  plan: Plan,
  { prospects, copies, tuning }: { prospects: readonly Prospect[]; copies: Copies; tuning: Tuning },
): void {
  const misses = prospects.flatMap((prospect) => missesOf(plan, prospect, copies, tuning)).sort(byValue);
  for (const miss of misses.slice(0, tuning.nearMisses)) {
    const omission = describeMiss(miss);
    plan.omitted.set(omission.target, omission);
  }
}

function missesOf(plan: Plan, { sheet, pieces }: Prospect, copies: Copies, tuning: Tuning): Miss[] {
  const shown = plan.rangesOf(sheet);
  const near = pieces
    .filter((piece) => plainRate(piece, tuning) >= tuning.leastRate * tuning.nearMissRate)
    .filter((piece) => subtractRanges(piece, shown).length > 0)
    .sort((a, b) => plainValue(b) - plainValue(a))
    .slice(0, tuning.nearMissesAFile);
  const twin = copies.twinOf(sheet);
  if (twin && near[0])
    return [{ sheet, range: sheet.lines.all, reason: copyReason(twin), value: plainValue(near[0]) }];

  const reasonOf = (piece: Piece): string => {
    const original = copies.originalOf(sheet, piece);
    if (original) return copyReason(original);
    // Opening a file has a cost of its own, which can be what kept a piece out.
    const tokens = piece.tokens + (shown.length > 0 ? 0 : tuning.fileTokens);
    const isWeak = plainRate({ ...piece, tokens }, tuning) < tuning.leastRate;
    const { path } = sheet.file;
    const hasRoom = plan.admits(path) && plan.used + tokens < plan.room * tuning.sourceShare;
    return isWeak || hasRoom ? "matches too weakly" : shortfall(plan, path).reason;
  };
  return [...groupBy(near, reasonOf)].flatMap(([reason, group]) =>
    mergeRanges(group)
      .flatMap((range) => subtractRanges(range, shown))
      .map((range) => {
        const value = maxOf(group.filter((piece) => overlaps(piece, range)).map(plainValue));
        return { sheet, range, reason, value };
      }),
  );
}

function byValue(a: Miss, b: Miss): number {
  return b.value - a.value;
}

function copyReason({ file }: Sheet): string {
  return `a copy of code in ${file.path}`;
}

function describeMiss({ sheet, range, reason }: Miss): Omission & { target: string } {
  const { path } = sheet.file;
  if (sheet.isWhole([range])) return { path, reason, target: path };
  let { startLine, endLine } = range;
  while (startLine < endLine && sheet.lines.isBlank(startLine)) startLine++;
  while (startLine < endLine && sheet.lines.isBlank(endLine)) endLine--;
  const lines = { startLine, endLine };
  const name = symbolAt(sheet, lines);
  return {
    path,
    reason,
    ranges: [lines],
    target: name ? `${path}#${name}` : `${path}:${formatRange(lines)}`,
  };
}

/** The name that selects exactly these lines. A name also selects its overloads, and a type's methods. */
function symbolAt({ outline: { symbols } }: Sheet, range: LineRange): string | undefined {
  const isExact = (each: LineRange): boolean => formatRange(each) === formatRange(range);
  const symbol = symbols.find((each) => isExact(rangeOf(each)));
  const name = symbol && qualifiedName(symbol);
  if (!name || !/^[\w.]+$/.test(name)) return undefined;
  const selected = symbols.filter((each) => qualifiedName(each) === name || each.parent === name);
  return mergeRanges(selected.map(rangeOf)).every(isExact) ? name : undefined;
}
