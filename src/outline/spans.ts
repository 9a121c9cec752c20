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

/** Returns the start of the whitespace that ends at `offset`. */
export function skipSpaceBefore(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text.charCodeAt(start - 1) <= 32) start--;
  return start;
}

/** Returns the end of a sticky pattern's match at `offset`, or -1. */
export function matchEnd(sticky: RegExp, text: string, offset: number): number {
  sticky.lastIndex = offset;
  return sticky.test(text) ? sticky.lastIndex : -1;
}

/** Sorts spans in place, with an outer span before those inside it. */
export function sortSpans<T extends Span>(spans: T[]): T[] {
  return spans.sort((a, b) => a.start - b.start || b.end - a.end);
}

/** Returns the first of the sorted spans that starts at or after an offset. */
export function spanFrom<T extends Span>(spans: readonly T[], offset: number): T | undefined {
  return spans[countLeading(spans, ({ start }) => start < offset)];
}

/** Returns the last of the sorted spans that starts inside `outer`. */
export function lastSpanIn(spans: readonly Span[], outer: Span): Span | undefined {
  const last = spans[countLeading(spans, ({ start }) => start < outer.end) - 1];
  return last && last.start >= outer.start ? last : undefined;
}

/** An index of sorted spans, which are either nested or disjoint. */
export class Nesting<T extends Span> {
  readonly #parents = new Map<T, T | undefined>();

  constructor(private readonly spans: readonly T[]) {
    let previous: T | undefined;
    for (const span of spans) {
      // Identical spans are not treated as nested, which keeps the parent chains short.
      const isTwin = previous?.start === span.start && previous.end === span.end;
      this.#parents.set(span, isTwin ? this.around(previous) : this.#outwards(previous, span.start));
      previous = span;
    }
  }

  /** Returns the innermost span that contains the offset. */
  at(offset: number): T | undefined {
    return this.#outwards(this.spans[countLeading(this.spans, ({ start }) => start <= offset) - 1], offset);
  }

  around(span: T | undefined): T | undefined {
    return span && this.#parents.get(span);
  }

  #outwards(from: T | undefined, offset: number): T | undefined {
    let span = from;
    while (span && span.end <= offset) span = this.around(span);
    return span;
  }
}

/** Returns a function that tells whether an offset lies in any of the spans. */
export function coverageOf(spans: Span[]): (offset: number) => boolean {
  const outermost: Span[] = [];
  for (const span of sortSpans(spans)) if (span.start >= (outermost.at(-1)?.end ?? 0)) outermost.push(span);
  return (offset) => offset < (lastSpanIn(outermost, { start: 0, end: offset + 1 })?.end ?? 0);
}
