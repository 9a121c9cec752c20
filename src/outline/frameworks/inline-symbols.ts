import type { CodeSymbol, Outline } from "../../core/outline.js";
import type { Lines } from "../../text/lines.js";
import { symbolAt } from "../read-symbol.js";
import { type Span, sortSpans } from "../spans.js";

/** A handler that no parser lists as a symbol. */
export interface InlineHandler extends Span {
  name: string;
  signature: string;
}

const isBefore = (a: CodeSymbol, b: CodeSymbol): boolean => (a.line - b.line || a.column - b.column) < 0;
const endsAfter = (a: CodeSymbol, b: CodeSymbol): boolean =>
  (a.endLine - b.endLine || a.endColumn - b.endColumn) >= 0;

/** Adds anonymous handlers to an outline's symbols, so that links can lead to them and from them. */
export function addInlineSymbols(outline: Outline, handlers: InlineHandler[], lines: Lines): void {
  if (handlers.length === 0) return;
  const added = sortSpans(handlers).map(({ name, signature, ...span }) =>
    symbolAt(lines, span, { name, kind: "function", signature, exported: false }),
  );
  const symbols: CodeSymbol[] = [];
  const moved: number[] = [];
  /** The indexes of the symbols that enclose the next symbol, and the indexes of the added symbols. */
  const [open, isNew] = [[] as number[], new Set<number>()];
  const place = (symbol: CodeSymbol, isInline: boolean): number => {
    while (open.length > 0 && !endsAfter(symbols[open.at(-1) as number] as CodeSymbol, symbol)) open.pop();
    const around = open.at(-1);
    if (around !== undefined && (isInline || isNew.has(around))) symbol.container = around;
    else if (symbol.container !== undefined) symbol.container = moved[symbol.container];
    if (isInline) isNew.add(symbols.length);
    open.push(symbols.length);
    return symbols.push(symbol) - 1;
  };
  let next = 0;
  for (const symbol of outline.symbols) {
    while (next < added.length && isBefore(added[next] as CodeSymbol, symbol))
      place(added[next++] as CodeSymbol, true);
    moved.push(place(symbol, false));
  }
  for (const symbol of added.slice(next)) place(symbol, true);
  outline.symbols = symbols;
  for (const list of [outline.uses?.types, outline.uses?.supertypes])
    for (const pair of list ?? []) pair[0] = moved[pair[0]] as number;
}
