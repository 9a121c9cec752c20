import type { Node } from "web-tree-sitter";
import { countLeading } from "../core/collections.js";
import { lowerBound } from "../core/numbers.js";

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

/** An index of sorted spans, which are either nested or disjoint. A span's index is -1 where there is none. */
export class Nesting<T extends Span> {
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];
  readonly #parents: number[] = [];
  #indexes: Map<T, number> | undefined;

  constructor(private readonly spans: readonly T[]) {
    for (let index = 0; index < spans.length; index++) {
      const { start, end } = spans[index] as T;
      // Identical spans are not treated as nested, which keeps the parent chains short.
      const isTwin = index > 0 && this.#starts[index - 1] === start && this.#ends[index - 1] === end;
      this.#parents.push(isTwin ? this.indexAround(index - 1) : this.#outwards(index - 1, start));
      this.#starts.push(start);
      this.#ends.push(end);
    }
  }

  /** Returns the innermost span that contains the offset. */
  at(offset: number): T | undefined {
    return this.#spanAt(this.indexAt(offset));
  }

  around(span: T | undefined): T | undefined {
    this.#indexes ??= new Map(this.spans.map((each, index) => [each, index]));
    return span && this.#spanAt(this.indexAround(this.#indexes.get(span) ?? -1));
  }

  indexAt(offset: number): number {
    return this.#outwards(lowerBound(this.#starts, offset + 1) - 1, offset);
  }

  indexAround(index: number): number {
    return index < 0 ? -1 : (this.#parents[index] as number);
  }

  #spanAt(index: number): T | undefined {
    return index < 0 ? undefined : this.spans[index];
  }

  #outwards(from: number, offset: number): number {
    let index = from;
    while (index >= 0 && (this.#ends[index] as number) <= offset) index = this.#parents[index] as number;
    return index;
  }
}

/** Returns a function that tells whether an offset lies in any of the spans. */
export function coverageOf(spans: Span[]): (offset: number) => boolean {
  const starts: number[] = [];
  // The end at an index belongs to the start before that index.
  const ends = [0];
  for (const { start, end } of sortSpans(spans)) {
    if (start < (ends[starts.length] as number)) continue;
    starts.push(start);
    ends.push(end);
  }
  return (offset) => offset < (ends[lowerBound(starts, offset + 1)] as number);
}
