import type { Span } from "../spans.js";
import type { Gap } from "../uses/words.js";

/**
 * The most steps in a backward search for the enclosing bracket. Jumping over a bracketed part is one step.
 */
const MAX_LOOK_BACK = 2000;

/** A text in which brackets, literals and comments can be stepped over, forwards and backwards. */
export class Source {
  /** Maps the start of each bracketed part, literal or comment to its end. A comment's end is negated. */
  readonly #ends: Int32Array;
  /** Maps the end of each such part to its start plus one. A comment's start is negated. */
  readonly #starts: Int32Array;

  constructor(
    readonly text: string,
    gaps: readonly Gap[],
  ) {
    this.#ends = new Int32Array(text.length + 1);
    this.#starts = new Int32Array(text.length + 1);
    const open: number[] = [];
    for (let at = 0, next = 0; at < text.length; ) {
      const gap = gaps[next];
      if (gap && gap.start <= at) {
        next++;
        // JavaScript's `${` counts as a literal, and its `}` does not.
        if (gap.isCode || gap.end <= at || (gap.end === at + 2 && text.startsWith("${", at))) continue;
        this.#pair(at, gap.end, gap.isBlank ? -1 : 1);
        at = gap.end;
        continue;
      }
      const code = text.charCodeAt(at++);
      if (code === 40 || code === 91 || code === 123) open.push(at - 1);
      else if ((code === 41 || code === 93 || code === 125) && open.length > 0)
        this.#pair(open.pop() as number, at, 1);
    }
  }

  /** Returns the end of the brackets, literal, comment or single character at an offset. */
  after(at: number): number {
    return Math.abs(this.#ends[at] ?? 0) || at + 1;
  }

  /** The start of whatever ends at an offset. */
  before(end: number): number {
    return (Math.abs(this.#starts[end] ?? 0) || end) - 1;
  }

  /** Skips whitespace and comments. */
  skip(from: number): number {
    let at = from;
    while (this.text.charCodeAt(at) <= 32 || (this.#ends[at] ?? 0) < 0)
      at = (this.#ends[at] as number) < 0 ? this.after(at) : at + 1;
    return at;
  }

  skipBack(from: number): number {
    let end = from;
    while (this.text.charCodeAt(end - 1) <= 32 || (this.#starts[end] ?? 0) < 0)
      end = (this.#starts[end] as number) < 0 ? this.before(end) : end - 1;
    return end;
  }

  /** The offset of the innermost bracket that is open at an offset. */
  openerAround(offset: number): number | undefined {
    for (let [at, left] = [offset, MAX_LOOK_BACK]; at > 0 && left > 0; left--) {
      at = this.before(at);
      if (this.after(at) > offset) return at;
    }
    return undefined;
  }

  /**
   * Returns the span from an offset through the following lines that are indented
   * further, including a closing `end`.
   */
  indentedAfter(start: number): Span {
    const { text } = this;
    const indentAt = (line: number): number => {
      let at = line;
      while (text[at] === " " || text[at] === "\t") at++;
      return at - line;
    };
    const lineEnd = (from: number): number => {
      let at = from;
      while (at < text.length && text[at] !== "\n") at = this.after(at);
      return at;
    };
    const indent = indentAt(text.lastIndexOf("\n", start) + 1);
    for (let end = lineEnd(start); ; ) {
      const next = this.skip(end);
      if (next >= text.length) return { start, end };
      if (indentAt(text.lastIndexOf("\n", next) + 1) <= indent)
        return { start, end: /^end\b/.test(text.slice(next, next + 4)) ? next + 3 : end };
      end = lineEnd(next);
    }
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  #pair(start: number, end: number, sign: number): void {
    this.#ends[start] = sign * end;
    this.#starts[end] = sign * (start + 1);
  }
}
