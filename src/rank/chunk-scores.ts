import { maxOf, sum } from "../core/collections.js";
import type { Chunk } from "../core/outline.js";
import type { Page } from "../retrieve/page.js";
import { type ChunkSignal, SIGNALS } from "../retrieve/signals.js";
import { chancesOf, type Signal, signalOf } from "./weights.js";

export interface RankedChunk extends Chunk {
  /** The sum of its signals, which compares it only with the other chunks of its file. */
  score: number;
  signals: Signal[];
  /** How likely it is to be the chunk wanted, if its file is. A file's chunks add up to 1. */
  chance: number;
  /** Whether anything in the query points at it. */
  isMatch: boolean;
}

const POINTERS: readonly ChunkSignal[] = [
  "chunk-all",
  "chunk-line",
  "chunk-frame",
  "chunk-quoted",
  "chunk-quoted-exactly",
  "chunk-nearest",
  "chunk-related",
  "chunk-cursor",
];

/** One for each of the outline's chunks, in its order. */
export function rankChunks(page: Page, weights: ReadonlyMap<string, number>): RankedChunk[] {
  const columns = Array.from(page.columns, ([name, values]) => ({
    name,
    values,
    scale: SIGNALS[name]?.relative ? maxOf(values) : 1,
  }));
  const scored = page.outline.chunks.map((chunk, index) => {
    const signals = columns.flatMap(({ name, values, scale }) =>
      values[index] ? signalOf(name, values[index] / scale, weights.get(name) ?? 0) : [],
    );
    const isMatch = POINTERS.some((name) => page.columns.get(name)?.[index]);
    return { ...chunk, signals, score: sum(signals, ({ value }) => value), isMatch };
  });
  const chances = chancesOf(scored.map(({ score }) => score));
  // The rest of a function is as likely to be needed, but a list of results has pointed at it already.
  const rest = new Set<number>();
  for (const { from, to } of page.functions) {
    const scores = scored.slice(from, to).map(({ score }) => score);
    const best = from + scores.indexOf(Math.max(...scores));
    for (let index = from; index < to; index++) if (index !== best) rest.add(index);
  }
  const penalty = signalOf("chunk-rest", 1, weights.get("chunk-rest") ?? 0);
  return scored.map((chunk, index) => ({
    ...chunk,
    ...(rest.has(index) && { signals: [...chunk.signals, penalty], score: chunk.score + penalty.value }),
    chance: chances[index] ?? 0,
  }));
}
