import { lowerBound } from "../core/numbers.js";
import type { LineRange } from "../core/outline.js";

/** A text that can be addressed by line. A final `\n` ends the last line and starts no new one. */
export class Lines {
  readonly #starts: number[] = [];

  constructor(readonly text: string) {
    for (let start = 0; start < text.length; start = text.indexOf("\n", start) + 1 || text.length) {
      this.#starts.push(start);
    }
  }

  get count(): number {
    return this.#starts.length;
  }

  get all(): LineRange {
    return { startLine: 1, endLine: Math.max(1, this.count) };
  }

  /** Returns the offset at which a line starts, or the text's length for a line past the end. */
  offsetOf(line: number): number {
    return this.#starts[line - 1] ?? this.text.length;
  }

  /** The line that an offset lies on. */
  lineAt(offset: number): number {
    return Math.max(1, lowerBound(this.#starts, offset + 1));
  }

  /** Returns the text of a range, including the last line's `\n` if it has one. */
  slice({ startLine, endLine }: LineRange): string {
    return this.text.slice(this.offsetOf(startLine), this.offsetOf(endLine + 1));
  }

  isBlank(line: number): boolean {
    return this.slice({ startLine: line, endLine: line }).trim() === "";
  }
}

/** Cuts to at most `length` code units and marks the cut, never inside a character. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  if (length < 1) return "";
  const kept = text.slice(0, length - 1);
  return `${/[\ud800-\udbff]$/.test(kept) ? kept.slice(0, -1) : kept}…`;
}
