import type { Node } from "web-tree-sitter";
import { isCallable, type SymbolKind } from "../core/outline.js";
import { shorten } from "../text/lines.js";
import type { Captures, DefinitionMatch } from "./captures.js";
import { coverageOf, type Span, skipSpaceBefore, spanOf } from "./spans.js";
import { readStatements, type Statement } from "./statements.js";

/** Where the parts of one definition lie in the text. */
export interface Definition extends Span {
  kind: SymbolKind;
  name: string;
  nameStart: number;
  bodyStart: number | undefined;
  value: Span | undefined;
  owner: string | undefined;
  statement: Statement | undefined;
  /** Set for a definition that is listed even though it is in a function's body. */
  isNested?: boolean;
}

export const MAX_NAME = 200;

/** Definitions inside symbols of these kinds are local, and are not listed. */
const CLOSED_KINDS: ReadonlySet<SymbolKind> = new Set(["function", "method", "property", "macro"]);

/**
 * Finds the definitions to list, in source order. Hidden definitions are dropped
 * before any of their nodes is read.
 */
export function findDefinitions(captures: Captures, text: string): Definition[] {
  const { definitions: matches, isHidden } = captures;
  const definitions: Definition[] = [];
  const nested = nestedStarts(captures);
  const statements = readStatements(
    captures.statements.filter(({ startIndex }) => !isHidden(startIndex) || nested.has(startIndex)),
  );
  const textOf = (node: Node): string => shorten(text.slice(node.startIndex, node.endIndex), MAX_NAME);
  let winner: DefinitionMatch | undefined;
  let closedUntil = 0;
  for (const match of matches) {
    const start = match.node.startIndex;
    // The first pattern that matches a node wins. It matches once for each name that it captures.
    const isRepeat = winner?.node.startIndex === start;
    const isNested = nested.has(start);
    if (isRepeat ? winner?.pattern !== match.pattern : !isNested && (start < closedUntil || isHidden(start)))
      continue;
    winner = match;
    const end = endOf(match, captures, text);
    if (CLOSED_KINDS.has(match.kind)) closedUntil = Math.max(closedUntil, end);
    const { kind } = match;
    const { bodyStart, value } = contentOf(match);
    const owner = ownerOf(match, textOf);
    const statement = statements.get(match.node.id);
    for (const node of nameNodesOf(match)) {
      const name = match.fixedName ?? textOf(node).replace(/^(["'])(.+)\1$/, "$2");
      // Error recovery can invent an empty name.
      if (name === "") continue;
      definitions.push({
        start: partOf(match, "first")?.startIndex ?? start,
        end,
        kind,
        name,
        nameStart: node.startIndex,
        bodyStart,
        value,
        owner,
        statement,
        isNested,
      });
    }
  }
  return definitions;
}

/** Returns the start offsets of the `@nested` captures in factories that are not hidden themselves. */
function nestedStarts({ named, isHidden }: Captures): Set<number> {
  const isInFactory = coverageOf(
    named("factory")
      .map(spanOf)
      .filter(({ start }) => !isHidden(start - 1)),
  );
  return new Set(
    named("nested")
      .map((node) => node.startIndex)
      .filter(isInFactory),
  );
}

function endOf(match: DefinitionMatch, { leaders }: Captures, text: string): number {
  const end = skipSpaceBefore(text, (partOf(match, "last") ?? match.node).endIndex);
  // An indented body can run on over the doc comment of the next definition.
  const last = leaders.get(end);
  const isNextDoc = last && last.start > match.node.startIndex && text.startsWith("/**", last.start);
  return isNextDoc ? skipSpaceBefore(text, last.start) : end;
}

/** Several `@owner` captures are the parts of one dotted name. */
function ownerOf({ parts }: DefinitionMatch, textOf: (node: Node) => string): string | undefined {
  const names = parts.filter(({ name }) => name === "owner").map(({ node }) => textOf(node));
  return names.length > 0 ? shorten(names.join("."), MAX_NAME) : undefined;
}

function nameNodesOf(match: DefinitionMatch): Node[] {
  const captured = partOf(match, "name") ?? (match.fixedName === undefined ? undefined : match.node);
  if (captured) return [captured];
  const nodes = match.node.childrenForFieldName("name");
  // If a declaration has several names, the field can include the tokens between them.
  return nodes.length > 1 ? nodes.filter((node) => node.isNamed && !node.isExtra) : nodes;
}

function contentOf(match: DefinitionMatch): Pick<Definition, "bodyStart" | "value"> {
  const { node, kind } = match;
  if (partOf(match, "whole")) return { bodyStart: undefined, value: undefined };
  const body = partOf(match, "body") ?? node.childForFieldName("body");
  // A function assigned to a variable is shown in full, however long its parameters are.
  if (body || isCallable(kind)) return { bodyStart: body?.startIndex, value: undefined };
  const value = partOf(match, "value") ?? node.childForFieldName("value") ?? node.childForFieldName("right");
  return { bodyStart: undefined, value: value ? spanOf(value) : undefined };
}

function partOf(match: DefinitionMatch, name: string): Node | undefined {
  return match.parts.find((part) => part.name === name)?.node;
}
