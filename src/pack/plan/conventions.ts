import { applies, findGuides, type Guide } from "../../builders/conventions.js";
import type { CorpusFile } from "../../core/files.js";
import { filesIn, findPath, rangeBelow } from "../../core/lists.js";
import { overBudget, type Warning } from "../../core/notice.js";
import type { LineRange } from "../../core/outline.js";
import { subtractRanges } from "../../core/ranges.js";
import { shownPath } from "../../text/shown-path.js";
import { equalShares } from "../../text/truncation.js";
import { listSome } from "../../text/wording.js";
import type { PackContext } from "../pack-context.js";
import type { Plan } from "./plan.js";

/** The conventions' share of a plan's room. */
const SHARE = 0.2;
/** Fewer tokens than this show a heading and little else. */
const LEAST_TOKENS = 80;
const reasons = ["holds the project's conventions"];

/** Adds the project's rules for these files, except the lines that are already `shown`. Returns the warnings. */
export async function addConventions(
  plan: Plan,
  { corpus, loader, selection }: PackContext,
  { paths, limit, shown }: { paths: readonly string[]; limit: number; shown?: (path: string) => LineRange[] },
): Promise<Warning[]> {
  const files = await corpus.files();
  const guides = findGuides(paths, (folder, isDeep) =>
    (isDeep ? files.slice(...rangeBelow(files, folder)) : filesIn(files, folder)).map(({ path }) => path),
  ).filter(({ path }) => !selection.excluded.has(findPath(files, path) as CorpusFile));
  const loaded = await loader.withText(guides.map(({ path }) => findPath(files, path) as CorpusFile));
  // CLAUDE.md is often a link to AGENTS.md.
  const seen = new Set<string>();
  const wanted = loaded
    .filter(
      ({ file, lines }, at) =>
        applies(guides[at] as Guide, lines.text, paths) && !seen.has(file.hash) && seen.add(file.hash),
    )
    .map((packFile) => ({
      packFile,
      ranges: subtractRanges(packFile.lines.all, shown?.(packFile.file.path) ?? []),
    }));

  const tokens = Math.max(0, Math.min(limit - plan.used, plan.room * SHARE));
  const costs = wanted.map(({ packFile, ranges }) => plan.sourceCost(packFile, ranges));
  const shares = equalShares(costs.slice(0, Math.max(1, tokens / LEAST_TOKENS)), tokens);
  const cut: string[] = [];
  for (const [at, { packFile, ranges }] of wanted.entries()) {
    const { path } = packFile.file;
    const shareLimit = plan.used + (shares[at] ?? 0);
    if (ranges.length > 0 && !plan.addSource({ packFile, reasons }, ranges, shareLimit)) {
      for (const range of ranges) plan.addLeadingLines({ packFile, reasons }, range, shareLimit);
      const lacking = plan.unseen(packFile, ranges);
      plan.omitted.set(path, { path, reason: "over the conventions' share of the budget", ranges: lacking });
      cut.push(shownPath(corpus, path));
    }
    if (plan.rangesOf(packFile).length > 0) plan.conventions.add(packFile);
  }
  return cut.length > 0 ? [overBudget(`Not all of the conventions fit: ${listSome(cut, 5)}.`)] : [];
}
