import type { Node, Point } from "web-tree-sitter";

/** A query takes quadratic time over a run of bare tokens, such as brackets that never close. */
const MAX_TOKEN_RUN = 1000;
/** A query's work at each node grows with the depth, and only generated code nests deeper than this. */
export const MAX_DEPTH = 400;

export function firstErrorLine(root: Node): number {
  let innermost = root;
  for (let node: Node | undefined = root; node; node = node.children.find((child) => child.hasError)) {
    innermost = node;
  }
  return innermost.startPosition.row + 1;
}

/** Returns the first line that is nested too deeply for a query, if there is such a line. */
export function firstTooDeepLine(root: Node): number | undefined {
  const pending = [{ node: root, depth: 0 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, depth } = next;
    if (depth > MAX_DEPTH) return node.startPosition.row + 1;
    // A node's subtree is no deeper than its number of descendants, which rules out nearly all nodes.
    if (depth + node.descendantCount > MAX_DEPTH)
      for (const child of node.namedChildren.toReversed()) pending.push({ node: child, depth: depth + 1 });
  }
  return undefined;
}

/** Finds where a broken tree turns into a long run of bare tokens, if it does. */
export function startOfDebris(root: Node): Point | undefined {
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const { children } = node;
    const debris = children.length > MAX_TOKEN_RUN ? firstLongRun(children) : undefined;
    if (debris) return debris.endPosition;
    for (const child of children.toReversed()) if (child.hasError) pending.push(child);
  }
  return undefined;
}

function firstLongRun(nodes: readonly Node[]): Node | undefined {
  let start = 0;
  for (const [index, node] of nodes.entries()) {
    if (node.isNamed) start = index + 1;
    else if (index - start >= MAX_TOKEN_RUN) return nodes[start];
  }
  return undefined;
}
