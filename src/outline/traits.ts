import { isCallable, isTypeWithMembers } from "../core/outline.js";
import { shorten } from "../text/lines.js";
import type { Captures } from "./captures.js";
import { MAX_NAME } from "./definitions.js";
import type { Layout, PlacedSymbol } from "./layout.js";
import { oneLine } from "./signature.js";
import { type Span, spanOf } from "./spans.js";

export interface Supertype extends Span {
  role: "extends" | "implements";
  /** Absent for a type that is not listed, such as a function's own class. */
  symbol: number | undefined;
}

/**
 * Sets `async`, `generator`, `type`, `extends` and `implements` on the symbols, and
 * returns the supertypes' spans.
 */
export function addTraits(layout: Layout, captures: Captures, text: string): Supertype[] {
  const textOf = ({ start, end }: Span): string =>
    shorten(oneLine(shorten(text.slice(start, end), 2 * MAX_NAME)), MAX_NAME);
  for (const trait of ["async", "generator"] as const) {
    for (const { startIndex } of captures.named(trait)) {
      const owner = layout.symbols.at(startIndex);
      if (owner && isCallable(owner.symbol.kind) && isOwnCode(layout, owner, startIndex))
        owner.symbol[trait] = true;
    }
  }
  const supertypes: Supertype[] = [];
  const inherit = (heir: PlacedSymbol | undefined, role: Supertype["role"], span: Span): void => {
    if (heir) {
      heir.symbol[role] ??= [];
      heir.symbol[role].push(textOf(span));
    }
    supertypes.push({ ...span, role, symbol: heir?.index });
  };
  const owners = new Set(Array.from(layout.declared.values(), ({ symbol }) => symbol.container));
  for (const { name, type } of captures.bindings) {
    const symbol = layout.declared.get(name.start)?.symbol;
    if (symbol && type) symbol.type ??= textOf(type).replace(/^: ?/, "");
  }
  for (const role of ["extends", "implements"] as const) {
    for (const span of captures.named(role).map(spanOf))
      inherit(captures.isHidden(span.start) ? undefined : heirAt(layout, span.start), role, span);
  }
  // An object implements its declared type only if it has functions, which are its only member symbols.
  for (const span of captures.named("implements.object").map(spanOf)) {
    const heir = layout.symbols.at(span.start);
    if (heir?.symbol.kind === "variable" && owners.has(heir.index) && !captures.isHidden(span.start))
      inherit(heir, "implements", span);
  }
  return supertypes;
}

/** Whether an offset belongs to the function itself, and not to a nested function. */
function isOwnCode(layout: Layout, { definition }: PlacedSymbol, offset: number): boolean {
  const around = layout.scopes.around(layout.scopes.at(offset));
  return around === undefined || around.start < definition.start;
}

function heirAt(layout: Layout, offset: number): PlacedSymbol | undefined {
  const inner = layout.symbols.at(offset);
  // Go names a supertype as an embedded field.
  const heir = inner?.symbol.kind === "property" ? layout.symbols.around(inner) : inner;
  const kind = heir?.symbol.kind;
  return kind && (isTypeWithMembers(kind) || kind === "block" || kind === "module") ? heir : undefined;
}
