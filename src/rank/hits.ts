import { sum } from "../core/collections.js";
import { byPath } from "../core/paths.js";
import type { Query } from "../retrieve/query/query.js";
import { SIGNALS } from "../retrieve/signals.js";
import type { RankedChunk } from "./chunk-scores.js";
import type { RankedFile } from "./ranker.js";
import type { Choice } from "./shortlist.js";
import { type Signal, signalOf } from "./weights.js";

/** A chunk, scored against those of all files. */
export interface Hit {
  ranked: RankedFile;
  chunk: RankedChunk;
  /** The sum of its signals. */
  score: number;
  signals: Signal[];
}

/** For a question and for a report. A question is after files, and a report after the places in one or two. */
const CROWDING = [-3, -0.6] as const;
/** A signal that adds less than this is not worth giving as a reason. */
const NOTABLE = 0.5;

/** The weight of `further-chunk` for a query of this length. */
export function crowdingFor(length: number): number {
  return CROWDING[0] + (CROWDING[1] - CROWDING[0]) * length;
}

/** The files' chunks, best first. A file's best chunk has the file's score, and the others trail it. */
export function orderHits(
  files: readonly RankedFile[],
  { length, relation }: Query,
  accepts?: Choice["acceptsChunk"],
): Hit[] {
  const crowding = crowdingFor(length);
  const hits = files.flatMap((ranked) => {
    const chunks = ranked.chunks.toSorted((a, b) => b.score - a.score);
    const matches = chunks.filter(({ isMatch }) => isMatch);
    // A file that was found by its path or its neighbours is still shown, by one chunk.
    const shown = (matches.length > 0 ? matches : chunks)
      .filter((chunk) => accepts?.(ranked.file.path, chunk) ?? true)
      .slice(0, matches.length || 1);
    const best = signalOf("best-in-file", (matches[0] ?? chunks[0])?.score ?? 0, -1);
    return shown.map((chunk, rank): Hit => {
      const further = signalOf("further-chunk", Math.log2(1 + rank), crowding);
      const signals = [...ranked.signals, ...chunk.signals, best, further].filter(
        ({ measure }) => measure !== 0,
      );
      return { ranked, chunk, signals, score: sum(signals, ({ value }) => value) };
    });
  });
  return (relation?.isAll ? answersAmong(hits) : hits).sort(
    (a, b) => b.score - a.score || byPath(a.ranked.file, b.ranked.file),
  );
}

/** For "what calls X", since what merely has those words would pass for a caller. All of them, if no edge answers. */
function answersAmong(hits: Hit[]): Hit[] {
  const has = ({ signals }: Hit, signal: string): boolean => signals.some(({ name }) => name === signal);
  const chunks = hits.filter((hit) => has(hit, "chunk-related"));
  const files = hits.filter((hit) => has(hit, "related") && !has(hit, "further-chunk"));
  return [chunks, files].find((some) => some.length > 0) ?? hits;
}

/** Its strongest signals, in words. */
export function reasonsFor({ signals }: RankedFile): string[] {
  const totals = new Map<string, number>();
  for (const { name, value } of signals) {
    const reason = SIGNALS[name]?.reason;
    if (reason) totals.set(reason, (totals.get(reason) ?? 0) + value);
  }
  const reasons = [...totals].filter(([, value]) => value >= NOTABLE).sort((a, b) => b[1] - a[1]);
  return reasons.length > 0 ? reasons.map(([reason]) => reason) : ["matches the task weakly"];
}
