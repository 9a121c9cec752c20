import type { Outline } from "../core/outline.js";
import { Lines } from "../text/lines.js";
import { textBreaks } from "./breaks.js";
import { chunkLines } from "./chunks.js";

/** The outline of a text that is not parsed: chunks alone. */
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
