import { countLeading } from "../core/collections.js";
import {
  type ChunkType,
  type CodeSymbol,
  type LineRange,
  rangeOf,
  type SymbolKind,
} from "../core/outline.js";
import type { Lines } from "../text/lines.js";
import { MAX_SIZE, MIN_SIZE } from "./chunks.js";
import { MARK_TYPES, type Mark } from "./marks.js";

const TYPES: Partial<Record<SymbolKind, ChunkType>> = {
  function: "function",
  method: "function",
  macro: "function",
  class: "class",
  interface: "interface",
  type: "interface",
  enum: "interface",
};

/** Gives the chunk type of any range of lines, from the marks in the range or else from its symbols. */
export class LineTypes {
  /** The chunk type of each symbol, by index. */
  readonly #types: (ChunkType | undefined)[] = [];
  /** The first lines of the classes that are too large for one chunk. */
  readonly #classHeads = new Set<number>();

  /** `owners` has the index of each line's innermost symbol. The marks are sorted and disjoint. */
  constructor(
    private readonly lines: Lines,
    private readonly symbols: readonly CodeSymbol[],
    private readonly owners: Int32Array,
    private readonly marks: readonly Mark[],
  ) {
    const isSplit = (symbol: CodeSymbol | undefined): boolean =>
      symbol !== undefined && this.#sizeOf(rangeOf(symbol)) > MAX_SIZE;
    for (const symbol of symbols) {
      const outer = this.#types[symbol.container ?? -1];
      // Members have their own types only when their class is split into several chunks.
      const isFree = outer === undefined || (outer === "class" && isSplit(symbols[symbol.container ?? -1]));
      const type = isFree ? (TYPES[symbol.kind] ?? outer) : outer;
      this.#types.push(type);
      if (symbol.kind === "class" && isSplit(symbol)) this.#classHeads.add(symbol.line);
    }
  }

  of(range: LineRange): ChunkType | undefined {
    return this.#marked(range) ?? this.#declared(range);
  }

  /**
   * Marked lines join only lines with the same mark, or a few lines that define nothing with a chunk type.
   */
  mayJoin(chunk: LineRange, next: LineRange): boolean {
    const [before, after] = [this.#marked(chunk), this.#marked(next)];
    if (before === after) return true;
    if (before && after) return false;
    const plain = before ? next : chunk;
    if (this.#sizeOf(plain) >= MIN_SIZE) return false;
    const first = countLeading(this.symbols, ({ line }) => line < plain.startLine);
    const end = countLeading(this.symbols, ({ line }) => line <= plain.endLine);
    return !this.symbols.slice(first, end).some(({ kind }) => TYPES[kind]);
  }

  #marked({ startLine, endLine }: LineRange): ChunkType | undefined {
    const first = countLeading(this.marks, (mark) => mark.endLine < startLine);
    const end = countLeading(this.marks, (mark) => mark.startLine <= endLine);
    const inside = this.marks.slice(first, end);
    return MARK_TYPES.find((type) => inside.some((mark) => mark.type === type));
  }

  /**
   * Returns the type that covers the most text. A class's first line wins, so that a
   * split class has a `class` chunk.
   */
  #declared({ startLine, endLine }: LineRange): ChunkType | undefined {
    const sizes = new Map<ChunkType, number>();
    for (let line = startLine; line <= endLine; line++) {
      if (this.#classHeads.has(line)) return "class";
      const type = this.#types[this.owners[line] ?? -1];
      if (type) sizes.set(type, (sizes.get(type) ?? 0) + this.#sizeOf({ startLine: line, endLine: line }));
    }
    return [...sizes].sort((a, b) => b[1] - a[1])[0]?.[0];
  }

  #sizeOf({ startLine, endLine }: LineRange): number {
    return this.lines.offsetOf(endLine + 1) - this.lines.offsetOf(startLine);
  }
}
