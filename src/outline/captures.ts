import type { Node, QueryCapture, QueryMatch } from "web-tree-sitter";
import { SYMBOL_KINDS, type SymbolKind } from "../core/outline.js";
import { type Span, Spans, skipSpaceBefore, spanOf } from "./spans.js";

/** A match with a `@definition.<kind>` capture. */
export interface DefinitionMatch {
  node: Node;
  kind: SymbolKind;
  pattern: number;
  parts: QueryCapture[];
}

/** Text that a signature leaves out or shortens. */
export interface Cut extends Span {
  role: "comment" | "prefix" | "local";
}

/** A query's results by meaning. `docs/languages.md` describes each capture. */
export interface Captures {
  definitions: DefinitionMatch[];
  statements: Node[];
  /** Where definitions are not listed. */
  hidden: Spans;
  cuts: Spans<Cut>;
  /** Comments and prefixes, by the offset at which they end. */
  leaders: Map<number, Cut>;
  visibilities: Spans;
  /** By the offset at which they start. */
  docstrings: Map<number, Span>;
  /** Sorted offsets. */
  branches: number[];
  imports: Node[];
  exports: Node[];
}

const KINDS = new Map(SYMBOL_KINDS.map((kind) => [`definition.${kind}`, kind]));

export function sortCaptures(matches: readonly QueryMatch[], text: string): Captures {
  const definitions: DefinitionMatch[] = [];
  const nodes = new Map<string, Node[]>();
  for (const { patternIndex: pattern, captures: parts } of matches) {
    for (const { name, node } of parts) {
      const kind = KINDS.get(name);
      if (kind) definitions.push({ node, kind, pattern, parts });
      else if (!nodes.get(name)?.push(node)) nodes.set(name, [node]);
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
    definitions,
    statements: all("statement"),
    hidden: new Spans(hidden.filter(({ start }) => !transparent.has(start))),
    cuts: new Spans(leaders.concat(locals)),
    leaders: new Map(leaders.map((cut) => [cut.end, cut])),
    visibilities: new Spans(all("visibility").map(spanOf)),
    docstrings: new Map(all("docstring").map((node) => [node.startIndex, spanOf(node)])),
    branches: inOrder("branch").map((node) => node.startIndex),
    imports: inOrder("import"),
    exports: inOrder("export"),
  };
}
