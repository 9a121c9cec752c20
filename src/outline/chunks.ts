import type { LineRange } from "../core/outline.js";
import type { Lines } from "../text/lines.js";
import { type Breaks, LAYOUT, SECTION } from "./breaks.js";

/**
 * Chunk sizes in characters. A piece below the minimum joins a neighbour, even if
 * the result exceeds the maximum.
 */
export const MIN_SIZE = 300;
export const MAX_SIZE = 2000;
/** Paragraphs and statements are gathered up to this size, since they say less alone than a symbol does. */
const GATHERED_SIZE = 900;

/** Splits a text at its cheapest breaks, then joins the small pieces. Every line is in one chunk. */
export function chunkLines(
  lines: Lines,
  breaks: Breaks,
  mayJoin: (chunk: LineRange, next: LineRange) => boolean = () => true,
): LineRange[] {
  const end = lines.all.endLine + 1;
  const sizeOf = (from: number, to: number): number => lines.offsetOf(to) - lines.offsetOf(from);
  const costAt = (line: number): number => (line === 1 || line === end ? SECTION : (breaks[line] ?? SECTION));
  const chunks: LineRange[] = [];

  const belongsTo = (chunk: LineRange, from: number, to: number): boolean => {
    const before = sizeOf(chunk.startLine, from);
    const size = sizeOf(from, to);
    const cost = costAt(from);
    if (before + size > MAX_SIZE + (Math.min(before, size) < MIN_SIZE ? MIN_SIZE : 0)) return false;
    // The last part of a split symbol is not joined to the next symbol.
    if (cost < LAYOUT && costAt(chunk.startLine) >= LAYOUT) return false;
    // The first part of a split unit opens a chunk, and a small last part closes one.
    const opens = costAt(to) > cost;
    if (before < MIN_SIZE) return !opens || cost >= LAYOUT || costAt(chunk.startLine) < cost;
    if (opens) return false;
    if (size < MIN_SIZE && (costAt(to) < cost || to === end)) return true;
    return cost >= LAYOUT && before < GATHERED_SIZE && costAt(chunk.startLine) <= cost;
  };

  // Each level of recursion splits at a higher cost. There are few costs, so the depth is bounded.
  const split = (from: number, to: number, cost: number): void => {
    let start = from;
    for (let line = from + 1; line <= to; line++) {
      if (line < to && breaks[line] !== cost) continue;
      const last = chunks.at(-1);
      const piece = { startLine: start, endLine: line - 1 };
      if (line - start > 1 && sizeOf(start, line) > MAX_SIZE)
        split(start, line, cheapest(breaks, start, line));
      else if (last && belongsTo(last, start, line) && mayJoin(last, piece)) last.endLine = line - 1;
      else chunks.push(piece);
      start = line;
    }
  };

  split(1, end, SECTION);
  return chunks;
}

function cheapest(breaks: Breaks, from: number, to: number): number {
  return breaks.subarray(from + 1, to).reduce((least, cost) => Math.min(least, cost));
}
