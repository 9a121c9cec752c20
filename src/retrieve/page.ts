import { countLeading, getOrCreate } from "../core/collections.js";
import type { CorpusFile } from "../core/files.js";
import { type CodeSymbol, isCallable, type LineRange, type Outline, rangeOf } from "../core/outline.js";
import type { Lines } from "../text/lines.js";
import type { ChunkSignal } from "./signals.js";

/** A file that has ranked well enough to be read, and what has been measured of its chunks. */
export class Page {
  readonly columns = new Map<ChunkSignal, Float64Array>();
  /** Its functions and methods, each with the indexes of its chunks. `to` is past the last. */
  readonly functions: readonly { symbol: CodeSymbol; lines: LineRange; from: number; to: number }[];

  constructor(
    readonly file: CorpusFile,
    readonly outline: Outline,
    readonly lines: Lines,
  ) {
    this.functions = outline.symbols
      .filter(({ kind }) => isCallable(kind))
      .map((symbol) => {
        const lines = rangeOf(symbol);
        return { symbol, lines, from: this.chunkAt(lines.startLine), to: this.chunkAt(lines.endLine) + 1 };
      });
  }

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
