import type { Node } from "web-tree-sitter";
import type { SymbolKind } from "../core/outline.js";
import type { Captures, DefinitionMatch } from "./captures.js";
import { type Span, skipSpaceBefore, spanOf } from "./spans.js";
import { readStatements, type Statement } from "./statements.js";

/** Where the parts of one definition lie in the text. */
export interface Definition extends Span {
  kind: SymbolKind;
  name: Span;
  bodyStart: number | undefined;
  value: Span | undefined;
  owner: Span | undefined;
  statement: Statement | undefined;
}

/** Whatever is defined inside one of these is its own business. */
const CLOSED_KINDS: ReadonlySet<SymbolKind> = new Set(["function", "method", "property", "macro"]);

/** The definitions to list, in source order. Hidden ones are dropped before any of their nodes is read. */
export function findDefinitions(captures: Captures, text: string): Definition[] {
  const { definitions: matches, hidden } = captures;
  const definitions: Definition[] = [];
  const statements = readStatements(captures.statements.filter((node) => !hidden.covers(node.startIndex)));
  const sorted = matches.toSorted((a, b) => a.node.startIndex - b.node.startIndex || a.pattern - b.pattern);
  let winner: DefinitionMatch | undefined;
  let closedUntil = 0;
  for (const match of sorted) {
    const start = match.node.startIndex;
    // The first pattern that matches a node wins. It matches once for each name that it captures.
    const isRepeat = winner?.node.startIndex === start;
    if (isRepeat ? winner?.pattern !== match.pattern : start < closedUntil || hidden.covers(start)) continue;
    winner = match;
    const end = skipSpaceBefore(text, match.node.endIndex);
    if (CLOSED_KINDS.has(match.kind)) closedUntil = end;
    const name = partOf(match, "name") ?? match.node.childForFieldName("name");
    // Error recovery can make up an empty name.
    if (!name || name.endIndex === name.startIndex) continue;
    const owner = partOf(match, "owner");
    definitions.push({
      start,
      end,
      kind: match.kind,
      name: spanOf(name),
      ...contentOf(match),
      owner: owner && spanOf(owner),
      statement: statements.get(match.node.id),
    });
  }
  return definitions;
}

function contentOf(match: DefinitionMatch): Pick<Definition, "bodyStart" | "value"> {
  if (partOf(match, "whole")) return { bodyStart: undefined, value: undefined };
  const body = partOf(match, "body") ?? match.node.childForFieldName("body");
  // A function's value is its parameters, which are never too long to show.
  const hasValue = !body && match.kind !== "function" && match.kind !== "method";
  const value = hasValue ? (partOf(match, "value") ?? match.node.childForFieldName("value")) : null;
  return { bodyStart: body?.startIndex, value: value ? spanOf(value) : undefined };
}

function partOf(match: DefinitionMatch, name: string): Node | undefined {
  return match.parts.find((part) => part.name === name)?.node;
}
