import type { Node, Point } from "web-tree-sitter";

/** A query takes quadratic time over a run of bare tokens, such as brackets that never close. */
const MAX_TOKEN_RUN = 1000;

export function firstErrorLine(root: Node): number {
  let innermost = root;
  for (let node: Node | undefined = root; node; node = node.children.find((child) => child.hasError)) {
    innermost = node;
  }
  return innermost.startPosition.row + 1;
}

/** Where a broken tree turns into a long run of bare tokens, if it does. */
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
