import { groupBy, maxOf } from "../../../core/collections.js";
import { type LineRange, qualifiedName, rangeOf } from "../../../core/outline.js";
import { formatRange, mergeRanges, overlaps, subtractRanges } from "../../../core/ranges.js";
import { shortfall } from "../omissions.js";
import type { Omission, Plan } from "../plan.js";
import type { Sheet } from "../sheet.js";
import type { Leftovers } from "./leftovers.js";
import { type Piece, type Prospect, plainRate, plainValue } from "./prospects.js";
import type { Tuning } from "./tuning.js";

interface Miss {
  sheet: Sheet;
  range: LineRange;
  reason: string;
  value: number;
}

/** Records the best code that is not shown, best first. */
export async function reportNearMisses(plan: Plan, leftovers: Leftovers): Promise<void> {
  const { prospects, sheets, tuning } = leftovers;
  const files = prospects
    .map((prospect) => ({ file: prospect.file, near: nearPieces(plan, prospect, tuning) }))
    .filter(({ near }) => near.length > 0);
  // Each file gives a miss with its best piece's value, so the files after these cannot be listed.
  const bestOf = ({ near }: { near: Piece[] }): number => plainValue(near[0] as Piece);
  const listed = new Set(files.toSorted((a, b) => bestOf(b) - bestOf(a)).slice(0, tuning.nearMisses));
  const misses: Miss[] = [];
  for (const { file, near } of files.filter((each) => listed.has(each)))
    misses.push(...missesOf(plan, await sheets.open(file), near, leftovers));
  misses.sort(byValue);
  for (const miss of misses.slice(0, tuning.nearMisses)) {
    const omission = describeMiss(miss);
    plan.omitted.set(omission.target, omission);
  }
}

/** A file's best pieces that are not shown in full, best first. */
function nearPieces(plan: Plan, prospect: Prospect, tuning: Tuning): Piece[] {
  const [shown, leastRate] = [plan.rangesOf(prospect), tuning.leastRate * tuning.nearMissRate];
  return prospect.pieces
    .filter((piece) => plainRate(piece, tuning) >= leastRate && subtractRanges(piece, shown).length > 0)
    .sort((a, b) => plainValue(b) - plainValue(a))
    .slice(0, tuning.nearMissesAFile);
}

function missesOf(plan: Plan, sheet: Sheet, near: readonly Piece[], { copies, tuning }: Leftovers): Miss[] {
  const shown = plan.rangesOf(sheet);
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
  const isExact = (each: LineRange): boolean =>
    each.startLine === range.startLine && each.endLine === range.endLine;
  const symbol = symbols.find((each) => each.endLine === range.endLine && isExact(rangeOf(each)));
  const name = symbol && qualifiedName(symbol);
  if (!name || !/^[\w.]+$/.test(name)) return undefined;
  const selected = symbols.filter(
    (each) => each.parent === name || (name.endsWith(each.name) && qualifiedName(each) === name),
  );
  return mergeRanges(selected.map(rangeOf)).every(isExact) ? name : undefined;
}
