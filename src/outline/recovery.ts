import type { Node, QueryMatch, Range } from "web-tree-sitter";
import { Lines } from "../text/lines.js";
import { firstErrorLine } from "./damage.js";
import type { Parse } from "./parse.js";

export interface Reading {
  matches: QueryMatch[];
  errorLine?: number;
}

/** A closing bracket at the start of a line, where a top-level definition was meant to end. */
const CLOSING_LINE = /^[})\]][)\];]*\n/gm;

/**
 * Reads a text that may have syntax errors. An unclosed bracket swallows everything after it, so when the
 * text after the broken definition parses cleanly, the two parts are parsed separately.
 */
export function readTolerantly(parse: Parse): Reading {
  const root = parse.root();
  if (!root.hasError) return { matches: parse.matches(root) };
  const cut = endOfBrokenDefinition(root, parse.text);
  const lines = new Lines(parse.text);
  const rest = cut === undefined ? undefined : parse.root(rangeOf(lines, cut, parse.text.length));
  if (cut === undefined || !rest || rest.hasError)
    return { matches: parse.matches(root), errorLine: firstErrorLine(root) };
  // The most common error is one missing brace.
  const mended = parse.root(rangeOf(lines, 0, cut), "}");
  const head = mended.hasError ? parse.root(rangeOf(lines, 0, cut)) : mended;
  const errorLine = head.hasError ? firstErrorLine(head) : lines.lineAt(cut - 1);
  return { matches: parse.matches(head).concat(parse.matches(rest)), errorLine };
}

function endOfBrokenDefinition(root: Node, text: string): number | undefined {
  // A file that the parser cannot complete becomes one error node, whose first
  // children are the valid definitions.
  const broken = root.children.find((child) => child.hasError || !child.isNamed);
  if (!broken) return undefined;
  CLOSING_LINE.lastIndex = broken.startIndex;
  const cut = CLOSING_LINE.test(text) ? CLOSING_LINE.lastIndex : text.length;
  return cut < (root.isError ? root : broken).endIndex ? cut : undefined;
}

function rangeOf(lines: Lines, startIndex: number, endIndex: number): Range {
  const pointAt = (offset: number): Range["startPosition"] => {
    const line = lines.lineAt(offset);
    return { row: line - 1, column: offset - lines.offsetOf(line) };
  };
  return { startIndex, endIndex, startPosition: pointAt(startIndex), endPosition: pointAt(endIndex) };
}
