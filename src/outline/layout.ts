import type { Captures } from "./captures.js";
import { Nesting, type Span, sortSpans, spanOf } from "./spans.js";
import type { FoundSymbol } from "./symbols.js";

export interface PlacedSymbol extends Span, FoundSymbol {
  index: number;
}

/** Which symbol and which scope each offset of a text lies in. */
export class Layout {
  readonly symbols: Nesting<PlacedSymbol>;
  readonly scopes: Nesting<Span>;
  /** By the offset of their names. */
  readonly declared: ReadonlyMap<number, PlacedSymbol>;

  constructor(found: readonly FoundSymbol[], captures: Captures) {
    const placed = found.map(({ symbol, definition, owner, visibility }, index) => {
      const { start, end } = definition;
      return { symbol, definition, owner, visibility, index, start, end };
    });
    this.symbols = new Nesting(placed);
    this.scopes = new Nesting(sortSpans(captures.named("scope").map(spanOf)));
    this.declared = new Map(placed.map((each) => [each.definition.nameStart, each]));
  }
}
