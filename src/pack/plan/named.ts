import { sum } from "../../core/collections.js";
import { RepobriefError } from "../../core/errors.js";
import type { LineRange } from "../../core/outline.js";
import { byPath } from "../../core/paths.js";
import { mergeRanges } from "../../core/ranges.js";
import type { NamedFile } from "../select/selection.js";
import type { PackFileLoader } from "./pack-file.js";
import type { InclusionRequest, Plan } from "./plan.js";

interface MeasuredFile extends InclusionRequest {
  named: NamedFile;
  ranges: LineRange[];
  cost: number;
}

/** Kept back for each file that does not fit, so that it can at least show its main signatures. */
const SIGNATURE_RESERVE = 40;
const MAX_RESERVE_SHARE = 0.3;
const BATCH = 128;
/** A pack is one string, and with its markup this is near the most that a string can hold. */
const MAX_PACK_BYTES = 200 * 1024 * 1024;

/** Lists what is requested of the files. A file that is named both whole and in parts gives separate requests. */
export function requestsOf(named: readonly NamedFile[]): NamedFile[] {
  return named.flatMap((each) => each.requests ?? each);
}

/** Measures the smallest named files until they fill twice the room, and returns them cheapest first. */
async function measure(
  plan: Plan,
  loader: PackFileLoader,
  named: readonly NamedFile[],
): Promise<MeasuredFile[]> {
  const bytesOf = ({ file, parts }: NamedFile): number => (parts ? 0 : file.size);
  const bySize = named.toSorted((a, b) => bytesOf(a) - bytesOf(b) || byPath(a.file, b.file));
  if (Math.min(sum(named, bytesOf), plan.room * 4) > MAX_PACK_BYTES) {
    const hint = "Set a budget, give a task, or name fewer files.";
    throw new RepobriefError("invalid_request", "These files make a pack of over 200 MB.", hint);
  }
  const sized: MeasuredFile[] = [];
  for (let total = 0; sized.length < bySize.length && total <= plan.room * 2; ) {
    const batch = bySize.slice(sized.length, sized.length + BATCH);
    for (const [index, packFile] of (await loader.withText(batch.map(({ file }) => file))).entries()) {
      const each = batch[index] as NamedFile;
      const ranges = each.parts ? mergeRanges(each.parts) : [packFile.lines.all];
      const cost = plan.sourceCost(packFile, ranges);
      sized.push({ named: each, packFile, reasons: [each.reason], ranges, cost });
      total += cost;
      if (total > plan.room * 2) break;
    }
  }
  return sized.sort((a, b) => a.cost - b.cost);
}

export async function allFit(
  plan: Plan,
  loader: PackFileLoader,
  named: readonly NamedFile[],
): Promise<boolean> {
  const paths = new Set([...plan.entries.keys(), ...named.map(({ file }) => file.path)]);
  if (paths.size > plan.maxFiles) return false;
  const sized = await measure(plan, loader, named);
  return sized.length === named.length && plan.used + sum(sized, ({ cost }) => cost) <= plan.room;
}

/** Adds as many files as fit, smallest first, and returns the rest. Files that are named individually go first. */
export async function addWholeFiles(
  plan: Plan,
  loader: PackFileLoader,
  named: readonly NamedFile[],
): Promise<NamedFile[]> {
  const keepsReserve = !(await allFit(plan, loader, named));
  const left = new Set(named);
  for (const literal of [true, false]) {
    for (const each of await measure(
      plan,
      loader,
      named.filter((one) => one.literal === literal),
    )) {
      const waiting = Math.min(left.size, plan.maxFiles - plan.entries.size) - 1;
      const reserve = keepsReserve ? Math.min(waiting * SIGNATURE_RESERVE, plan.room * MAX_RESERVE_SHARE) : 0;
      if (plan.addSource(each, each.ranges, plan.room - reserve)) left.delete(each.named);
    }
  }
  return [...left];
}
