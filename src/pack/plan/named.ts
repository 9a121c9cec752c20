import { sum } from "../../core/collections.js";
import type { CorpusFile } from "../../core/corpus.js";
import type { LineRange } from "../../core/outline.js";
import { byPath } from "../../core/paths.js";
import { mergeRanges, subtractRanges } from "../../core/ranges.js";
import { fileImportance } from "../../rank/importance.js";
import type { Named } from "../select/selection.js";
import type { Omission, Plan, Wish } from "./plan.js";
import type { Sheets } from "./sheet.js";
import { addSignatures, hiddenSymbolCount, withinParts, worthMapping } from "./signatures.js";

interface Sized extends Wish {
  named: Named;
  ranges: LineRange[];
  cost: number;
}

/** Kept back for each file that does not fit, so that it can at least show its main signatures. */
const MAP_RESERVE = 40;
const MAX_RESERVE_SHARE = 0.3;
const BATCH = 128;

/** The smallest of the named files with their costs, cheapest first: more than can fit, but not all. */
async function measure(plan: Plan, sheets: Sheets, named: readonly Named[]): Promise<Sized[]> {
  const bytesOf = ({ file, parts }: Named): number => (parts ? 0 : file.size);
  const bySize = named.toSorted((a, b) => bytesOf(a) - bytesOf(b) || byPath(a.file, b.file));
  const sized: Sized[] = [];
  for (let total = 0; sized.length < bySize.length && total <= plan.room * 2; ) {
    const batch = bySize.slice(sized.length, sized.length + BATCH);
    for (const [index, sheet] of (await sheets.withText(batch.map(({ file }) => file))).entries()) {
      const each = batch[index] as Named;
      const ranges = each.parts ? mergeRanges(each.parts) : [sheet.lines.all];
      const cost = plan.sourceCost(sheet, ranges);
      sized.push({ named: each, sheet, reasons: [each.reason], ranges, cost });
      total += cost;
      if (total > plan.room * 2) break;
    }
  }
  return sized.sort((a, b) => a.cost - b.cost);
}

export async function allFit(plan: Plan, sheets: Sheets, named: readonly Named[]): Promise<boolean> {
  if (plan.entries.size + named.length > plan.maxFiles) return false;
  const sized = await measure(plan, sheets, named);
  return sized.length === named.length && plan.used + sum(sized, ({ cost }) => cost) <= plan.room;
}

/** Adds as many as fit, smallest first, and gives back the rest. Files named one by one go first. */
export async function addWholeFiles(plan: Plan, sheets: Sheets, named: readonly Named[]): Promise<Named[]> {
  const keepsReserve = !(await allFit(plan, sheets, named));
  const left = new Set(named);
  for (const literal of [true, false]) {
    for (const each of await measure(
      plan,
      sheets,
      named.filter((one) => one.literal === literal),
    )) {
      const waiting = Math.min(left.size, plan.maxFiles - plan.entries.size) - 1;
      const reserve = keepsReserve ? Math.min(waiting * MAP_RESERVE, plan.room * MAX_RESERVE_SHARE) : 0;
      if (plan.addSource(each, each.ranges, plan.room - reserve)) left.delete(each.named);
    }
  }
  return [...left];
}

/** Gives what did not fit as signatures; or, where a file has none or only a part was named, its first lines. */
export async function addOverflow(
  plan: Plan,
  sheets: Sheets,
  overflow: readonly Named[],
  limit: number,
): Promise<void> {
  const reasons = ["did not fit whole"];
  const literal = overflow.filter((each) => each.literal).map(({ file }) => file);
  const tokens = Math.min(limit, plan.room) - plan.used;
  const files = new Set([
    ...worthMapping(literal, tokens),
    ...worthMapping(
      overflow.map(({ file }) => file),
      tokens,
    ),
  ]);
  const chosen = overflow.filter(({ file }) => files.has(file));
  const wishes = (await sheets.withOutlines(chosen.map(({ file }) => file))).map((sheet, index) => {
    const { literal, parts } = chosen[index] as Named;
    return {
      sheet,
      reasons,
      parts,
      interest: withinParts(parts),
      weight: literal ? 10 : fileImportance(sheet.file),
    };
  });
  addSignatures(plan, wishes, limit);

  const unmapped = wishes.filter(({ sheet, parts }) => parts || sheet.outline.symbols.length === 0);
  for (const [index, wish] of unmapped.entries()) {
    const share = (Math.min(limit, plan.room) - plan.used) / (unmapped.length - index);
    if (share < MAP_RESERVE * 2 || !plan.admits(wish.sheet.file.path)) continue;
    await sheets.withText([wish.sheet.file]);
    const shareLimit = plan.used + share;
    for (const part of wish.parts ?? [wish.sheet.lines.all]) plan.addLeadingLines(wish, part, shareLimit);
  }
}

export async function addMapped(
  plan: Plan,
  sheets: Sheets,
  files: readonly CorpusFile[],
  limit: number,
): Promise<void> {
  const loaded = await sheets.withOutlines(worthMapping(files, Math.min(limit, plan.room) - plan.used));
  const reasons = ["matches a map pattern"];
  addSignatures(
    plan,
    loaded.map((sheet) => ({ sheet, reasons, weight: fileImportance(sheet.file) })),
    limit,
  );
  const symbolFree = new Set(
    loaded.filter(({ outline }) => outline.symbols.length === 0).map(({ file }) => file),
  );
  for (const file of files) {
    const entry = plan.entries.get(file.path);
    if (symbolFree.has(file))
      plan.omitted.set(file.path, { path: file.path, reason: "has no symbols to map" });
    else if (!entry || hiddenSymbolCount(entry) > 0) plan.omitted.set(file.path, shortfall(plan, file.path));
  }
}

/** Records each named file that is not shown as it was asked for. */
export function reportNamed(plan: Plan, named: readonly Named[]): void {
  for (const { file, parts } of named) {
    const entry = plan.entries.get(file.path);
    const ranges = parts && mergeRanges(parts).flatMap((part) => subtractRanges(part, entry?.ranges ?? []));
    const isShown = ranges ? ranges.length === 0 : entry?.sheet.isWhole(entry.ranges);
    if (!isShown) plan.omitted.set(file.path, { ...shortfall(plan, file.path), ...(ranges && { ranges }) });
  }
}

export function shortfall(plan: Plan, path: string): Omission {
  const entry = plan.entries.get(path);
  if (!entry) return { path, reason: plan.admits(path) ? "over the budget" : "over the file limit" };
  return {
    path,
    reason: `over the budget: ${entry.ranges.length > 0 ? "shown in part" : "signatures only"}`,
  };
}
