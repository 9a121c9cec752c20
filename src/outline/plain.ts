import type { Outline } from "../core/outline.js";
import { Lines } from "../text/lines.js";
import { textBreaks } from "./breaks.js";
import { chunkLines } from "./chunks.js";

/** Outlines a text without parsing it, which gives only chunks. */
export function plainOutline(text: string, problem?: string): Outline {
  const lines = new Lines(text);
  const outline: Outline = {
    symbols: [],
    imports: [],
    exports: [],
    chunks: chunkLines(lines, textBreaks(lines)),
  };
  if (problem !== undefined) outline.problem = problem;
  return outline;
}
