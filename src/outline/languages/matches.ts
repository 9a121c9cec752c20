import type { Node, QueryMatch } from "web-tree-sitter";

/** Captures by name. A missing node gives no capture, and a list gives one for each node. */
export type Parts = Record<string, Node | readonly Node[] | null | undefined>;

/** Builds a match like those of a query pattern. `name` has the effect of `#set! name`. */
export function matchOf(parts: Parts, name?: string): QueryMatch {
  const match: QueryMatch = { patternIndex: 0, captures: [] };
  for (const capture in parts) {
    const nodes = parts[capture];
    if (!nodes) continue;
    for (const node of "id" in nodes ? [nodes] : nodes)
      match.captures.push({ patternIndex: 0, name: capture, node });
  }
  if (name !== undefined) match.setProperties = { name };
  return match;
}

/** Reads what a node defines, for cases that no query pattern can express. */
export type NodeReader = (node: Node, text: string) => QueryMatch[];

/**
 * Builds a `refine` function. A match whose first capture has a reader is replaced by that reader's matches.
 */
export function readingWith(
  readers: Readonly<Record<string, NodeReader>>,
): (matches: readonly QueryMatch[], text: string) => QueryMatch[] {
  return (matches, text) =>
    matches.flatMap((match) => {
      const [capture] = match.captures;
      return (capture && readers[capture.name]?.(capture.node, text)) ?? match;
    });
}
