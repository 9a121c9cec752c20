import { countLeading, getOrCreate } from "../core/collections.js";
import type { CorpusFile } from "../core/corpus.js";
import type { LineRange, Outline } from "../core/outline.js";
import type { Lines } from "../text/lines.js";
import type { ChunkSignal } from "./signals.js";

/** A file that has ranked well enough to be read, and what has been measured of its chunks. */
export class Page {
  readonly columns = new Map<ChunkSignal, Float64Array>();

  constructor(
    readonly file: CorpusFile,
    readonly outline: Outline,
    readonly lines: Lines,
  ) {}

  column(signal: ChunkSignal): Float64Array {
    return getOrCreate(this.columns, signal, () => new Float64Array(this.outline.chunks.length));
  }

  /** The index of the chunk that a line lies in. Past the last line, that is the number of chunks. */
  chunkAt(line: number): number {
    return countLeading(this.outline.chunks, ({ endLine }) => endLine < line);
  }

  /** Records the largest value that each chunk on these lines is given. */
  measure(signal: ChunkSignal, lines: LineRange | number, value: number): void {
    if (value === 0) return;
    const { startLine, endLine } = typeof lines === "number" ? { startLine: lines, endLine: lines } : lines;
    const column = this.column(signal);
    const last = Math.min(this.chunkAt(endLine), column.length - 1);
    for (let index = this.chunkAt(startLine); index <= last; index++)
      column[index] = Math.max(column[index] ?? 0, value);
  }
}
