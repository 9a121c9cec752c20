import type { CorpusFile } from "../../core/files.js";
import type { NamedFile } from "../select/selection.js";
import type { Omission, Plan } from "./plan.js";

/** Whether the whole file, or all of its named parts, are shown or already known to the caller. */
export function isShown(plan: Plan, { file, parts }: Pick<NamedFile, "file" | "parts">): boolean {
  if (plan.known.hasWhole(file.path)) return true;
  if (parts?.length) return plan.unseen({ file }, parts).length === 0;
  const entry = plan.entries.get(file.path);
  if (!entry?.ranges.length) return false;
  const { packFile } = entry;
  return !packFile.shortenedLine && plan.unseen(packFile, [packFile.lines.all]).length === 0;
}

/** Records each named file that is not shown as it was asked for. */
export function reportNamed(plan: Plan, named: readonly NamedFile[]): void {
  for (const { file, parts } of named.filter((each) => !isShown(plan, each))) {
    const ranges = parts && plan.unseen({ file }, parts);
    plan.omitted.set(file.path, { ...omissionOf(plan, file.path), ...(ranges && { ranges }) });
  }
}

/** Forgets the near misses that a later step has shown. */
export function dropShownMisses(plan: Plan): void {
  for (const [key, { path, ranges, target }] of plan.omitted) {
    const file = plan.entries.get(path)?.packFile.file;
    if (target && file && isShown(plan, { file, parts: ranges })) plan.omitted.delete(key);
  }
}

/** Lists the files among these that are left out because the caller has them. */
export function knownOmissions({ known }: Plan, files: readonly CorpusFile[]): Omission[] {
  return files.flatMap(({ path }) => {
    const ranges = [...known.rangesOf(path)];
    if (ranges.length === 0) return [];
    return { path, reason: "you have it already", ...(!known.hasWhole(path) && { ranges }) };
  });
}

export function omissionOf(plan: Plan, path: string): Omission {
  const entry = plan.entries.get(path);
  if (!entry) return { path, reason: plan.admits(path) ? "over the budget" : "over the file limit" };
  return {
    path,
    reason: `over the budget: ${entry.ranges.length > 0 ? "shown in part" : "signatures only"}`,
  };
}
