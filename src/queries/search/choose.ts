import type { PhaseName } from "../../config/names.js";
import { overBudget } from "../../core/notice.js";
import { idOf } from "../../core/ranges.js";
import type { Run } from "../../core/run.js";
import type { Omission } from "../../pack/plan/plan.js";
import { shownPath } from "../../text/shown-path.js";
import { formatNumber, plural } from "../../text/wording.js";
import type { LabelledHit } from "./result.js";

export interface Limits {
  limit: number;
  budget: number;
  /** With a phase, the hits of its facets are kept however far they trail the best. */
  phase?: PhaseName;
}

export interface Chosen {
  hits: { hit: LabelledHit; tokens: number }[];
  /** The hits that were within the limit but did not fit the budget. */
  omitted: Omission[];
}

/** A hit this far below the best is thousands of times less likely to be the one wanted. */
const PADDING_GAP = 9;
/** The best hit can be wrong, so this many files are shown however far they trail it. */
const MIN_FILES = 10;
/** A request with this limit or more gets the whole ranking, including weak matches. */
export const EVERYTHING = 1000;

/** Chooses the best hits that fit. `hits` must be best first, and is consumed only as far as needed. */
export async function chooseHits(
  hits: Iterable<LabelledHit> | AsyncIterable<LabelledHit>,
  { limit, budget, phase }: Limits,
  countTokens: (hit: LabelledHit) => Promise<number>,
  run: Run,
): Promise<Chosen> {
  const chosen: Chosen = { hits: [], omitted: [] };
  const paths = new Set<string>();
  let best: LabelledHit | undefined;
  let left = budget;
  for await (const hit of hits) {
    best ??= hit;
    const { file } = hit.ranked;
    const isPadding = limit < EVERYTHING && !hit.facet && hit.score <= best.score - PADDING_GAP;
    if (isPadding && paths.size >= MIN_FILES && !phase) break;
    if (isPadding && (paths.has(file.path) || paths.size >= MIN_FILES)) continue;
    await run.pause();
    const tokens = await countTokens(hit);
    if (tokens <= left) {
      left -= tokens;
      paths.add(file.path);
      chosen.hits.push({ hit, tokens });
    } else {
      const { startLine, endLine } = hit.chunk;
      chosen.omitted.push({ path: file.path, reason: "over the budget", ranges: [{ startLine, endLine }] });
      if (hit === best) {
        const id = shownPath(run, idOf(file.path, hit.chunk));
        run.warn(
          overBudget(
            `The best match, ${id}, has ${plural(tokens, "token")} and the budget is ${formatNumber(budget)}. Raise the budget to see it.`,
          ),
        );
      }
    }
    // A hit that does not fit still counts towards the limit. Otherwise tiny, weak hits would fill the budget.
    if (chosen.hits.length + chosen.omitted.length === limit) break;
  }
  return chosen;
}
