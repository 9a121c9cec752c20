import { byPath } from "../core/paths.js";
import type { Query } from "../retrieve/query/query.js";
import { SIGNALS } from "../retrieve/signals.js";
import type { RankedChunk } from "./chunk-scores.js";
import type { RankedFile, ScoredFile } from "./ranked-file.js";
import type { Choice } from "./shortlist.js";
import { type Signal, signalOf } from "./weights.js";

/** A chunk with a score that is comparable across files. */
export interface Hit<File extends ScoredFile = RankedFile> {
  ranked: File;
  chunk: RankedChunk;
  /** The sum of the hit's signals. */
  score: number;
  /** The list is built anew on each read. */
  readonly signals: Signal[];
}

/**
 * The penalty for a file's further chunks, for a short question and for a long report. A question wants several files,
 * while a report wants several places in one or two files.
 */
const CROWDING = [-3, -0.6] as const;
/** A signal that adds less than this is not worth giving as a reason. */
const NOTABLE = 0.5;

/** Returns the weight of `further-chunk`. `length` is the query's, from 0 to 1. */
export function crowdingFor(length: number): number {
  return CROWDING[0] + (CROWDING[1] - CROWDING[0]) * length;
}

/** Returns the hits of all these files, best first. */
export function orderHits<File extends ScoredFile>(
  files: readonly File[],
  query: Query,
  accepts?: Choice["acceptsChunk"],
): Hit<File>[] {
  const hits = files.flatMap((ranked) => hitsOf(ranked, query, accepts));
  return (query.relation?.isAll ? answersAmong(hits) : hits).sort(byScore);
}

/** Returns one file's hits, best first. The best chunk gets the file's score, and the others get less. */
export function hitsOf<File extends ScoredFile>(
  ranked: File,
  { length }: Query,
  accepts?: Choice["acceptsChunk"],
  limit = Number.POSITIVE_INFINITY,
): Hit<File>[] {
  const matches = ranked.chunks.filter(({ isMatch }) => isMatch);
  const chunks = (matches.length > 0 ? matches : ranked.chunks).toSorted((a, b) => b.score - a.score);
  // A file without a matching chunk was found by its path or its neighbours, and is shown by one chunk.
  const shown = (accepts ? chunks.filter((chunk) => accepts(ranked.file.path, chunk)) : chunks).slice(
    0,
    matches.length > 0 ? limit : 1,
  );
  const best = signalOf("best-in-file", chunks[0]?.score ?? 0, -1);
  return shown.map((chunk, rank) => {
    const further = signalOf("further-chunk", Math.log2(1 + rank), crowdingFor(length));
    return {
      ranked,
      chunk,
      score: ranked.score + (chunk.score + best.value) + further.value,
      get signals(): Signal[] {
        return [...ranked.signals, ...chunk.explain(), best, further].filter(({ measure }) => measure !== 0);
      },
    };
  });
}

export function byScore(a: Hit<ScoredFile>, b: Hit<ScoredFile>): number {
  return b.score - a.score || byPath(a.ranked.file, b.ranked.file);
}

/**
 * Keeps the hits that the graph found for a question such as "what calls X", since a mere word match would pass for a
 * caller. Keeps all hits if the graph found none.
 */
function answersAmong<File extends ScoredFile>(hits: Hit<File>[]): Hit<File>[] {
  const has = ({ signals }: Pick<ScoredFile, "signals">, signal: string): boolean =>
    signals.some(({ name }) => name === signal);
  const chunks = hits.filter(({ chunk }) => has({ signals: chunk.explain() }, "chunk-related"));
  if (chunks.length > 0) return chunks;
  const files = hits.filter((hit) => has(hit.ranked, "related") && !has(hit, "further-chunk"));
  return files.length > 0 ? files : hits;
}

/** Describes a file's strongest signals in words. A tie to one of the best files says more, so it comes first. */
export function reasonsFor({ signals }: ScoredFile, tie?: string): string[] {
  const totals = new Map<string, number>();
  for (const { name, value } of signals) {
    const reason = SIGNALS[name]?.reason;
    if (reason) totals.set(reason, (totals.get(reason) ?? 0) + value);
  }
  const reasons = [...totals].filter(([, value]) => value >= NOTABLE).sort((a, b) => b[1] - a[1]);
  const all = [...(tie ? [tie] : []), ...reasons.map(([reason]) => reason)];
  return all.length > 0 ? all : ["matches the task weakly"];
}
