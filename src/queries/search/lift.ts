import { sum } from "../../core/collections.js";
import { idOf } from "../../core/ranges.js";
import type { FacetHit } from "../../pack/phases/phase.js";
import type { Hit } from "../../rank/hits.js";
import { signalOf } from "../../rank/weights.js";
import type { LabelledHit } from "./result.js";

/** Each round of facet hits scores at most this far below the round before, even if the matches fall faster. */
const ROUND_GAP = 2;
/** A small gap that places one score next to another without a tie. */
const NUDGE = 0.01;

/**
 * Merges a phase's hits with the matches, best first. The `phase` signal lifts them so that the two take
 * turns: the best match, the first hit of each facet, as many matches, the second of each, and so on.
 */
export function liftFacets(matches: readonly Hit[], found: readonly FacetHit[]): LabelledHit[] {
  const keyOf = ({ ranked, chunk }: Hit): string => idOf(ranked.file.path, chunk);
  const taken = new Set(found.map(keyOf));
  const others = matches.filter((hit) => !taken.has(keyOf(hit)));
  const best = matches[0]?.score ?? 0;
  const rivals = others.filter((hit) => hit !== matches[0]);
  const lifted = found.map(({ rank, ...hit }): LabelledHit => {
    const rival = rivals[found.filter((each) => each.rank < rank).length]?.score ?? Number.NEGATIVE_INFINITY;
    const level = Math.min(best - NUDGE, Math.max(rival + NUDGE, best - ROUND_GAP * (rank + 1)));
    if (level <= hit.score) return hit;
    const signals = [...hit.signals, signalOf("phase", level - hit.score, 1)];
    return { ...hit, signals, score: sum(signals, ({ value }) => value) };
  });
  return [...others, ...lifted].sort((a, b) => b.score - a.score);
}
