import type { CodeSymbol } from "../core/outline.js";
import { type Lines, shorten } from "../text/lines.js";
import { MAX_NAME } from "./definitions.js";
import { oneLine } from "./signature.js";
import { type Span, skipSpaceBefore } from "./spans.js";

const MAX_SIGNATURE = 500;

type Declaration = Pick<CodeSymbol, "name" | "kind" | "signature" | "exported">;

/** A symbol that a reader found, without a parser. Space at the end of the span is not part of it. */
export function symbolAt(lines: Lines, span: Span, declaration: Declaration): CodeSymbol {
  const end = skipSpaceBefore(lines.text, span.end);
  const line = lines.lineAt(span.start);
  const endLine = lines.lineAt(end - 1);
  return {
    ...declaration,
    name: shorten(declaration.name, MAX_NAME),
    signature: shorten(oneLine(declaration.signature), MAX_SIGNATURE),
    line,
    column: span.start - lines.offsetOf(line) + 1,
    endLine,
    endColumn: end - lines.offsetOf(endLine) + 1,
    complexity: 1,
  };
}
