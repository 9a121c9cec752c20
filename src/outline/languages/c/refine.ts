import type { Node, QueryMatch } from "web-tree-sitter";
import { readNamespace, readType } from "./containers.js";
import { readDeclaration } from "./declarations.js";
import { ReadState } from "./read-state.js";
import { readMacro, readRemark } from "./remarks.js";

const READERS = new Map<string, (node: Node, state: ReadState) => void>([
  ["declaration", readDeclaration],
  ["members", readType],
  ["space", readNamespace],
  ["wrapper", readWrapper],
  ["alias", readAlias],
  ["enumerator", (node, state) => state.add({ "definition.variable": node, binding: node.firstChild })],
  ["macro", (node, state) => state.matches.push(readMacro(node, state.text))],
  ["remark", (node, state) => state.matches.push(readRemark(node, state.text))],
]);

/** Replaces the captures of `outline.scm` that only mark a node with captures that say what it defines. */
export function refine(matches: readonly QueryMatch[], text: string, isCpp: boolean): QueryMatch[] {
  const state = new ReadState(text, isCpp);
  for (const match of matches) {
    const [capture] = match.captures;
    const read = capture && READERS.get(capture.name);
    if (read) read(capture.node, state);
    else state.matches.push(match);
  }
  return state.matches;
}

function readWrapper(node: Node, state: ReadState): void {
  const declaration = node.namedChildren.findLast(({ isExtra }) => !isExtra);
  if (declaration) state.wrappers.set(declaration.startIndex, state.wrappers.get(node.startIndex) ?? node);
}

function readAlias(node: Node, state: ReadState): void {
  const name = node.childForFieldName("name");
  const value = node.lastNamedChild;
  const first = state.wrappers.get(node.startIndex);
  state.add({
    "definition.type": node,
    name,
    value,
    first,
    "binding.outer": name,
    "binding.value": value,
    scope: node,
  });
}
