import type { Captures } from "./captures.js";
import { Nesting, type Span, sortSpans, spanOf } from "./spans.js";
import type { FoundSymbol } from "./symbols.js";

export interface PlacedSymbol extends Span, FoundSymbol {
  index: number;
}

/** Finds the symbol and the scope that contain any offset of a text. */
export class Layout {
  readonly symbols: Nesting<PlacedSymbol>;
  readonly scopes: Nesting<Span>;
  /** The symbols, by the offset of their names. */
  readonly declared: ReadonlyMap<number, PlacedSymbol>;
  /** The indexes of the symbols whose inner functions are listed, such as a component with its handlers. */
  readonly factories: ReadonlySet<number | undefined>;

  constructor(found: readonly FoundSymbol[], captures: Captures) {
    const placed = found.map(({ symbol, definition, owner, visibility }, index) => {
      const { start, end } = definition;
      return { symbol, definition, owner, visibility, index, start, end };
    });
    this.symbols = new Nesting(placed);
    this.scopes = new Nesting(sortSpans(captures.named("scope").map(spanOf)));
    this.factories = new Set(
      found.filter((each) => each.definition.isNested).map((each) => each.symbol.container),
    );
    this.declared = new Map(placed.map((each) => [each.definition.nameStart, each]));
  }
}
