import { required } from "../../core/collections.js";
import { idOf } from "../../core/ranges.js";
import type { Run } from "../../core/run.js";
import type { Omission } from "../../pack/plan/plan.js";
import type { Sheet, Sheets } from "../../pack/plan/sheet.js";
import { formatNumber, plural, printablePath } from "../../text/wording.js";
import type { LabelledHit } from "./result.js";

export interface Limits {
  limit: number;
  budget: number;
}

export interface Chosen {
  hits: { hit: LabelledHit; sheet: Sheet }[];
  /** What the limit had room for, and the budget had not. */
  omitted: Omission[];
}

/** A hit this far below the best is thousands of times less likely to be the one wanted. */
const PADDING_GAP = 9;
/** The best can be wrong, so this many files are shown however far they trail it. */
const LEAST_FILES = 10;
/** Whoever asks for this many wants the whole ranking. */
export const EVERYTHING = 1000;

/** The best hits that fit. `hits` are best first. */
export async function chooseHits(
  hits: readonly LabelledHit[],
  { limit, budget }: Limits,
  sheets: Sheets,
  run: Run,
): Promise<Chosen> {
  const least = limit >= EVERYTHING ? Number.NEGATIVE_INFINITY : (hits[0]?.score ?? 0) - PADDING_GAP;
  const chosen: Chosen = { hits: [], omitted: [] };
  const paths = new Set<string>();
  let left = budget;
  for (const hit of hits) {
    // A hit that does not fit keeps its place, or crumbs from far down would fill the last tokens.
    if (chosen.hits.length + chosen.omitted.length === limit) break;
    const { file } = hit.ranked;
    if (hit.score <= least && !hit.facet && (paths.has(file.path) || paths.size >= LEAST_FILES)) continue;
    await run.pause();
    const sheet = required((await sheets.withText([file]))[0], "a sheet");
    const tokens = sheet.linesCost(hit.chunk);
    if (tokens <= left) {
      left -= tokens;
      paths.add(file.path);
      chosen.hits.push({ hit, sheet });
      continue;
    }
    const { startLine, endLine } = hit.chunk;
    chosen.omitted.push({ path: file.path, reason: "over the budget", ranges: [{ startLine, endLine }] });
    if (hit === hits[0]) {
      const id = printablePath(idOf(file.path, hit.chunk));
      run.warn(
        `The best match, ${id}, has ${plural(tokens, "token")} and the budget is ${formatNumber(budget)}. Raise the budget to see it.`,
      );
    }
  }
  return chosen;
}
