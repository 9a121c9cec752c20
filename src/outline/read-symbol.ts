import type { CodeSymbol } from "../core/outline.js";
import { type Lines, shorten } from "../text/lines.js";
import { indentOf } from "./breaks.js";
import { MAX_NAME } from "./definitions.js";
import { docOf } from "./doc.js";
import { MAX_SIGNATURE, MAX_SOURCE, oneLine } from "./signature.js";
import { type Span, skipSpaceBefore } from "./spans.js";

type Declaration = Pick<CodeSymbol, "name" | "kind" | "signature" | "exported">;

/** Builds a symbol that was found without a parser. The span's trailing whitespace is left out. */
export function symbolAt(lines: Lines, span: Span, declaration: Declaration): CodeSymbol {
  const end = skipSpaceBefore(lines.text, span.end);
  const line = lines.lineAt(span.start);
  const endLine = lines.lineAt(end - 1);
  return {
    ...declaration,
    name: shorten(declaration.name, MAX_NAME),
    signature: shorten(oneLine(shorten(declaration.signature, MAX_SOURCE)), MAX_SIGNATURE),
    line,
    column: span.start - lines.offsetOf(line) + 1,
    endLine,
    endColumn: end - lines.offsetOf(endLine) + 1,
    complexity: 1,
  };
}

/** Sets the symbol's doc from the comments that are directly above it on their own lines. */
export function addDoc(symbol: CodeSymbol, lines: Lines, comments: readonly Span[]): CodeSymbol {
  const above: Span[] = [];
  let next = symbol.line;
  for (const { start, end } of comments.toReversed()) {
    const line = lines.lineAt(start);
    if (lines.lineAt(end - 1) !== next - 1 || start > lines.offsetOf(line) + indentOf(lines, line)) break;
    above.push({ start: lines.text.startsWith("--", start) ? start + 2 : start, end });
    next = line;
  }
  const doc = docOf(lines.text, above.reverse(), undefined);
  if (doc !== undefined) symbol.doc = doc;
  if (next < symbol.line) symbol.docLine = next;
  return symbol;
}
