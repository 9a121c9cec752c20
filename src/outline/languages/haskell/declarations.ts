import type { Node, QueryMatch } from "web-tree-sitter";
import { matchOf } from "../matches.js";
import { childOfType } from "../nodes.js";

/** A type signature, and the equations that follow it. Either may be missing. */
interface Group {
  name: string;
  nameNode: Node;
  first: Node;
  equations: Node[];
}

/** Joins each function's signature and equations, which are siblings in the tree, into one definition. */
export function readDeclarations(list: Node): QueryMatch[] {
  const groups: Group[] = [];
  const repeats: Node[] = [];
  let open: Group[] = [];
  for (const node of list.namedChildren) {
    const names = namesOf(node);
    const isEquation = node.type !== "signature";
    const [head] = names;
    if (!head) continue;
    const group = isEquation ? open.find(({ name }) => name === bare(head)) : undefined;
    if (group) {
      group.equations.push(node);
      repeats.push(head);
      continue;
    }
    open = names.map((nameNode) => ({
      name: bare(nameNode),
      nameNode,
      first: node,
      equations: isEquation ? [node] : [],
    }));
    groups.push(...open);
  }
  return [...groups.map(definitionOf), matchOf({ literal: repeats })];
}

function definitionOf({ name, nameNode, first, equations }: Group): QueryMatch {
  const [equation] = equations;
  const isSigned = first.type === "signature";
  // When a signature names several functions, it alone is the definition of each.
  const isShared = childOfType(first, "binding_list") !== undefined;
  const isFunction = isSigned ? /->|→/.test(first.text) : first.type === "function";
  const body = isSigned ? (first.nextNamedSibling ?? undefined) : childOfType(first, "match");
  const last = isShared ? undefined : equations.at(-1);
  const parts = { name: nameNode, body: last && equation ? body : undefined, last };
  return matchOf({ [isFunction ? "definition.function" : "definition.variable"]: first, ...parts }, name);
}

function namesOf(node: Node): Node[] {
  if (!/^(?:signature|function|bind)$/.test(node.type)) return [];
  const infix = childOfType(node, "infix")?.childForFieldName("operator");
  const names = (node.childForFieldName("names") ?? node).childrenForFieldName("name");
  return infix ? [infix] : names;
}

/** Strips the parentheses of an operator or the backticks of an infix function. */
export function bare({ text }: Node): string {
  return text.replace(/^[(`]\s*|\s*[)`]$/g, "");
}
