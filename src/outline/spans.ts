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

/** Where a sticky pattern's match ends, or -1. */
export function matchEnd(sticky: RegExp, text: string, offset: number): number {
  sticky.lastIndex = offset;
  return sticky.test(text) ? sticky.lastIndex : -1;
}

/** Sorts in place, an outer span before those inside it. */
export function sortSpans<T extends Span>(spans: T[]): T[] {
  return spans.sort((a, b) => a.start - b.start || b.end - a.end);
}

/** Of sorted spans, the first that starts at or after an offset. */
export function spanFrom<T extends Span>(spans: readonly T[], offset: number): T | undefined {
  return spans[countLeading(spans, ({ start }) => start < offset)];
}

/** Of sorted spans, the last that starts inside another. */
export function lastSpanIn(spans: readonly Span[], outer: Span): Span | undefined {
  const last = spans[countLeading(spans, ({ start }) => start < outer.end) - 1];
  return last && last.start >= outer.start ? last : undefined;
}

/** Spans that lie inside one another or apart, sorted. */
export class Nesting<T extends Span> {
  readonly #parents = new Map<T, T | undefined>();

  constructor(private readonly spans: readonly T[]) {
    let previous: T | undefined;
    for (const span of spans) {
      // Spans that start and end together are not inside each other, which keeps the chains short.
      const isTwin = previous?.start === span.start && previous.end === span.end;
      this.#parents.set(span, isTwin ? this.around(previous) : this.#outwards(previous, span.start));
      previous = span;
    }
  }

  /** The innermost that holds this offset. */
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

/** A test of whether an offset lies in any of the spans. */
export function coverageOf(spans: Span[]): (offset: number) => boolean {
  const outermost: Span[] = [];
  for (const span of sortSpans(spans)) if (span.start >= (outermost.at(-1)?.end ?? 0)) outermost.push(span);
  return (offset) => offset < (lastSpanIn(outermost, { start: 0, end: offset + 1 })?.end ?? 0);
}
