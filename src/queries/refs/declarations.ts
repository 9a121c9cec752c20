import type { CodeSymbol } from "../../core/outline.js";
import type { Lines } from "../../text/lines.js";

/** The kinds of mention that appear in the head of a declaration. */
export const INHERITS = /^(extends|implements|overrides)$/;

const MAX_ANNOTATION_LINES = 30;

/**
 * Finds the line that holds a symbol's name. The symbol's first line may be an annotation, which says less.
 */
export function declaringLine({ name, line, endLine }: CodeSymbol, lines: Lines): number {
  for (let at = line; at <= Math.min(endLine, line + MAX_ANNOTATION_LINES); at++) {
    const text = lines.slice({ startLine: at, endLine: at });
    if (text.includes(name) && !/^(@[\w.]+(\([^)]*\)?)?|#?\[.*\])$/.test(text.trim())) return at;
  }
  return line;
}
