import type { Node } from "web-tree-sitter";
import type { Outline } from "../../core/outline.js";
import { shorten } from "../../text/lines.js";
import { MAX_NAME } from "../definitions.js";

type Namespaces = NonNullable<Outline["namespaces"]>;

/** A namespace without a body runs to the end of the file, or until the next namespace. */
export function readNamespaces(names: readonly Node[]): Namespaces {
  const open: { name: string; end: number }[] = [];
  return names.map((node) => {
    const body = node.parent?.childForFieldName("body");
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= node.startIndex) open.pop();
    const outer = open.at(-1);
    const name = outer ? shorten(`${outer.name}.${node.text}`, MAX_NAME) : node.text;
    if (body) open.push({ name, end: body.endIndex });
    const endLine = (body ?? node.tree.rootNode).endPosition.row + 1;
    return { name, startLine: node.startPosition.row + 1, endLine };
  });
}
