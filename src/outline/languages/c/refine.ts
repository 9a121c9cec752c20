import type { Node, QueryMatch } from "web-tree-sitter";
import { readNamespace, readType } from "./containers.js";
import { readDeclaration } from "./declarations.js";
import { Reading } from "./reading.js";
import { readMacro, readRemark } from "./remarks.js";

const READERS = new Map<string, (node: Node, reading: Reading) => void>([
  ["declaration", readDeclaration],
  ["members", readType],
  ["space", readNamespace],
  ["wrapper", readWrapper],
  ["alias", readAlias],
  ["enumerator", (node, reading) => reading.add({ "definition.variable": node, binding: node.firstChild })],
  ["macro", (node, reading) => reading.matches.push(readMacro(node, reading.text))],
  ["remark", (node, reading) => reading.matches.push(readRemark(node, reading.text))],
]);

/** Replaces the captures of `outline.scm` that only mark a node with those that say what it defines. */
export function refine(matches: readonly QueryMatch[], text: string, isCpp: boolean): QueryMatch[] {
  const reading = new Reading(text, isCpp);
  for (const match of matches) {
    const [capture] = match.captures;
    const read = capture && READERS.get(capture.name);
    if (read) read(capture.node, reading);
    else reading.matches.push(match);
  }
  return reading.matches;
}

function readWrapper(node: Node, reading: Reading): void {
  const declaration = node.namedChildren.findLast(({ isExtra }) => !isExtra);
  if (declaration)
    reading.wrappers.set(declaration.startIndex, reading.wrappers.get(node.startIndex) ?? node);
}

function readAlias(node: Node, reading: Reading): void {
  const name = node.childForFieldName("name");
  const value = node.lastNamedChild;
  const first = reading.wrappers.get(node.startIndex);
  reading.add({
    "definition.type": node,
    name,
    value,
    first,
    "binding.outer": name,
    "binding.value": value,
    scope: node,
  });
}
