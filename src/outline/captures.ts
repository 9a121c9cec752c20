import type { Node, QueryCapture, QueryMatch } from "web-tree-sitter";
import { getOrCreate } from "../core/collections.js";
import { SYMBOL_KINDS, type SymbolKind } from "../core/outline.js";
import { coverageOf, type Span, skipSpaceBefore, sortSpans, spanOf } from "./spans.js";

/** A match with a `@definition.<kind>` capture. */
export interface DefinitionMatch {
  node: Node;
  kind: SymbolKind;
  pattern: number;
  parts: QueryCapture[];
  /** From `#set! name`, for a definition that has none in the source. */
  fixedName: string | undefined;
}

/** Text that a signature leaves out or shortens. */
export interface Cut extends Span {
  role: "comment" | "prefix" | "local";
}

/** A query's results by meaning, sorted by offset. `docs/languages.md` describes each capture. */
export interface Captures {
  definitions: DefinitionMatch[];
  statements: Node[];
  /** Whether a definition at this offset goes unlisted. */
  isHidden(offset: number): boolean;
  cuts: Cut[];
  /** Comments and prefixes, by the offset at which they end. */
  leaders: Map<number, Cut>;
  visibilities: Span[];
  /** By the offset at which they start. */
  docstrings: Map<number, Span>;
  branches: number[];
  imports: Node[];
  exports: Node[];
}

const KINDS = new Map(SYMBOL_KINDS.map((kind) => [`definition.${kind}`, kind]));

export function sortCaptures(matches: readonly QueryMatch[], text: string): Captures {
  const definitions: DefinitionMatch[] = [];
  const nodes = new Map<string, Node[]>();
  for (const { patternIndex: pattern, captures: parts, setProperties } of matches) {
    for (const { name, node } of parts) {
      const kind = KINDS.get(name);
      if (kind) definitions.push({ node, kind, pattern, parts, fixedName: setProperties?.name ?? undefined });
      else getOrCreate(nodes, name, () => []).push(node);
    }
  }
  const all = (name: string): Node[] => nodes.get(name) ?? [];
  const inOrder = (name: string): Node[] => all(name).sort((a, b) => a.startIndex - b.startIndex);
  // Some grammars count the line break as part of a comment.
  const cutsOf = (role: Cut["role"]): Cut[] =>
    all(role).map((node) => ({ start: node.startIndex, end: skipSpaceBefore(text, node.endIndex), role }));

  const leaders = cutsOf("comment").concat(cutsOf("prefix"));
  const locals = cutsOf("local");
  const transparent = new Set(all("transparent").map((node) => node.startIndex));
  const hidden = all("hidden").map(spanOf).concat(locals);
  return {
    definitions: definitions.sort((a, b) => a.node.startIndex - b.node.startIndex || a.pattern - b.pattern),
    statements: inOrder("statement"),
    isHidden: coverageOf(hidden.filter(({ start }) => !transparent.has(start))),
    cuts: sortSpans(leaders.concat(locals)),
    leaders: new Map(leaders.map((cut) => [cut.end, cut])),
    visibilities: sortSpans(all("visibility").map(spanOf)),
    docstrings: new Map(all("docstring").map((node) => [node.startIndex, spanOf(node)])),
    branches: inOrder("branch").map((node) => node.startIndex),
    imports: inOrder("import"),
    exports: inOrder("export"),
  };
}
