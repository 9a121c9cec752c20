import { sum } from "../../core/collections.js";
import { RepobriefError } from "../../core/errors.js";
import type { LineRange } from "../../core/outline.js";
import { byPath } from "../../core/paths.js";
import { mergeRanges } from "../../core/ranges.js";
import type { Named } from "../select/selection.js";
import type { Plan, Wish } from "./plan.js";
import type { Sheets } from "./sheet.js";

interface Sized extends Wish {
  named: Named;
  ranges: LineRange[];
  cost: number;
}

/** Kept back for each file that does not fit, so that it can at least show its main signatures. */
const MAP_RESERVE = 40;
const MAX_RESERVE_SHARE = 0.3;
const BATCH = 128;
/** A pack is one string, and with its markup this is near the most that a string can hold. */
const MAX_PACK_BYTES = 200 * 1024 * 1024;

/** The smallest of the named files with their costs, cheapest first: more than can fit, but not all. */
async function measure(plan: Plan, sheets: Sheets, named: readonly Named[]): Promise<Sized[]> {
  const bytesOf = ({ file, parts }: Named): number => (parts ? 0 : file.size);
  const bySize = named.toSorted((a, b) => bytesOf(a) - bytesOf(b) || byPath(a.file, b.file));
  if (Math.min(sum(named, bytesOf), plan.room * 4) > MAX_PACK_BYTES) {
    const hint = "Set a budget, give a task, or name fewer files.";
    throw new RepobriefError("invalid_request", "These files make a pack of over 200 MB.", hint);
  }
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
