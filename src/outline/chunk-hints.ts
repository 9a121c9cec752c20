import { countLeading } from "../core/collections.js";
import { type CodeSymbol, type LineRange, rangeOf } from "../core/outline.js";
import type { Lines } from "../text/lines.js";
import type { Captures } from "./captures.js";
import type { Hints } from "./code-chunks.js";
import { linesOf, MARK_TYPES, type Mark } from "./marks.js";
import { type Span, spanOf } from "./spans.js";

/** Converts a query's captures into hints for chunking. */
export function hintsOf(captures: Captures, symbols: readonly CodeSymbol[], lines: Lines): Hints {
  const marks = MARK_TYPES.flatMap((type) =>
    captures.named(`chunk.${type}`).map((node): Mark => ({ ...linesOf(lines, spanOf(node)), type })),
  );
  const cuts = (role: string): Span[] => captures.cuts.filter((cut) => cut.role === role);
  const verbatim = [...captures.named("literal").map(spanOf), ...cuts("comment")]
    .map((span) => linesOf(lines, span))
    .filter(({ startLine, endLine }) => endLine > startLine);
  const unbroken = cuts("prefix").map((span): LineRange => {
    const { startLine, endLine } = linesOf(lines, span);
    return { startLine, endLine: endLine + Number(lines.text[span.end] === "\n") };
  });
  return { marks: marks.concat(componentsIn(captures, symbols)), verbatim, unbroken };
}

/** Finds the symbols that contain markup. A query cannot ask what a function holds at any depth. */
function componentsIn(captures: Captures, symbols: readonly CodeSymbol[]): Mark[] {
  const markup = captures.named("markup").map((node) => node.startPosition.row + 1);
  const holdsMarkup = ({ line, endLine }: CodeSymbol): boolean =>
    (markup[countLeading(markup, (each) => each < line)] ?? Number.POSITIVE_INFINITY) <= endLine;
  return symbols
    .filter((symbol) => holdsMarkup(symbol) && isNamedAsComponent(symbol))
    .map((symbol) => ({ ...rangeOf(symbol), type: "component" }));
}

function isNamedAsComponent({ name, kind }: CodeSymbol): boolean {
  if (kind === "function") return /^(?:\p{Lu}|default$)/u.test(name);
  return (kind === "variable" || kind === "class") && /^\p{Lu}\p{Ll}/u.test(name);
}
