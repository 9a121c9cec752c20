import { maxOf } from "../core/collections.js";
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
    weight: weights.get(name) ?? 0,
    isPointer: POINTERS.includes(name),
  }));
  // Written out flat, since a search does this for thousands of chunks.
  const scored = page.outline.chunks.map(({ startLine, endLine, type }, index) => {
    const chunk: RankedChunk = { startLine, endLine, type, signals: [], score: 0, chance: 0, isMatch: false };
    for (const { name, values, scale, weight, isPointer } of columns) {
      if (!values[index]) continue;
      add(chunk, signalOf(name, (values[index] as number) / scale, weight));
      chunk.isMatch ||= isPointer;
    }
    return chunk;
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
  for (const [index, chunk] of scored.entries()) {
    chunk.chance = chances[index] ?? 0;
    if (rest.has(index)) add(chunk, penalty);
  }
  return scored;
}

function add(chunk: RankedChunk, signal: Signal): void {
  chunk.signals.push(signal);
  chunk.score += signal.value;
}
