import type { Node, QueryMatch } from "web-tree-sitter";
import type { Parse } from "./parse.js";

/** Each level parses its text once more, so the limit keeps the work linear. */
const MAX_LEVELS = 4;

/**
 * Adds the matches inside `@embedded` captures, which are braces that the grammar leaves as bare tokens, as
 * in a Rust macro call. If the content is not valid code, the nested braces are tried instead.
 */
export function withEmbedded(parse: Parse, matches: QueryMatch[]): QueryMatch[] {
  const found = [matches];
  let pending = embeddedIn(matches);
  for (let level = 0; level < MAX_LEVELS; level++) {
    pending = pending.flatMap((braces) => {
      const root = parseInside(parse, braces);
      if (!root) return braces.namedChildren.filter((child) => parse.text[child.startIndex] === "{");
      const inner = parse.matches(root);
      found.push(inner);
      return embeddedIn(inner);
    });
  }
  return found.length === 1 ? matches : found.flat();
}

function embeddedIn(matches: readonly QueryMatch[]): Node[] {
  const nodes: Node[] = [];
  for (const { captures } of matches) {
    for (const { name, node } of captures) if (name === "embedded") nodes.push(node);
  }
  return nodes;
}

function parseInside(parse: Parse, { firstChild: open, lastChild: close }: Node): Node | undefined {
  if (!open || !close || open.endIndex >= close.startIndex) return undefined;
  const root = parse.root({
    startIndex: open.endIndex,
    startPosition: open.endPosition,
    endIndex: close.startIndex,
    endPosition: close.startPosition,
  });
  return root.hasError ? undefined : root;
}
