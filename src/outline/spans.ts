import type { Node } from "web-tree-sitter";
import { countLeading } from "../core/collections.js";

/** Offsets in UTF-16 code units. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export function spanOf(node: Node): Span {
  return { start: node.startIndex, end: node.endIndex };
}

/** Where the whitespace that ends at `offset` begins. */
export function skipSpaceBefore(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text.charCodeAt(start - 1) <= 32) start--;
  return start;
}

/** Sorted spans that do not overlap: of those that nest, only the outermost is kept. */
export class Spans<T extends Span = Span> {
  readonly #spans: T[] = [];

  constructor(spans: readonly T[]) {
    let end = 0;
    for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
      if (span.start < end) continue;
      this.#spans.push(span);
      end = span.end;
    }
  }

  /** The last span that starts before the offset. */
  before(offset: number): T | undefined {
    return this.#spans[this.#countBefore(offset) - 1];
  }

  covers(offset: number): boolean {
    return offset < (this.before(offset + 1)?.end ?? 0);
  }

  /** The first `limit` spans that start inside another. */
  within({ start, end }: Span, limit: number): T[] {
    const first = this.#countBefore(start);
    return this.#spans.slice(first, Math.min(first + limit, this.#countBefore(end)));
  }

  #countBefore(offset: number): number {
    return countLeading(this.#spans, (span) => span.start < offset);
  }
}
