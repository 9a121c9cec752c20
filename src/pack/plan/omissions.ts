import { mergeRanges, subtractRanges } from "../../core/ranges.js";
import type { NamedFile } from "../select/selection.js";
import type { Omission, Plan } from "./plan.js";

/** Records each named file that is not shown as it was asked for. */
export function reportNamed(plan: Plan, named: readonly NamedFile[]): void {
  for (const { file, parts } of named) {
    const entry = plan.entries.get(file.path);
    const ranges = parts && mergeRanges(parts).flatMap((part) => subtractRanges(part, entry?.ranges ?? []));
    const isShown = ranges ? ranges.length === 0 : entry?.packFile.isWhole(entry.ranges);
    if (!isShown) plan.omitted.set(file.path, { ...omissionOf(plan, file.path), ...(ranges && { ranges }) });
  }
}

export function omissionOf(plan: Plan, path: string): Omission {
  const entry = plan.entries.get(path);
  if (!entry) return { path, reason: plan.admits(path) ? "over the budget" : "over the file limit" };
  return {
    path,
    reason: `over the budget: ${entry.ranges.length > 0 ? "shown in part" : "signatures only"}`,
  };
}
