import type { Node } from "web-tree-sitter";
import { shorten } from "../../../text/lines.js";
import { MAX_NAME } from "../../definitions.js";
import { ownersOf } from "./declarations.js";
import { readDeclarator } from "./declarators.js";
import type { Reading } from "./reading.js";

/** The name of a block whose members other files cannot reach. */
export const CLOSED = "private";

/** Adds the struct, class, union or enum that has this body. */
export function readType(body: Node, reading: Reading): void {
  const node = body.parent;
  if (!node) return;
  const region = reading.regionAt(node);
  const holder = reading.holders.get(node.id);
  const tag = node.childForFieldName("name");
  const declared = tag ? readDeclarator(tag) : undefined;
  const keyword = node.type.replace("_specifier", "");
  const isTypedef = holder?.declaration.type === "type_definition";
  const first = isTypedef ? holder.declaration : reading.wrappers.get(node.startIndex);
  if (reading.isCpp && keyword !== "enum") readSections(body, keyword === "class", reading);
  if (holder?.isListed) return;
  if (!declared) reading.add({ "definition.block": node, body }, region.isOpen ? keyword : CLOSED);
  else if (node.startIndex < reading.localUntil) reading.add({ binding: declared.name });
  else {
    const { name, qualifiers } = declared;
    const owner = ownersOf(qualifiers, region.spaces, reading);
    reading.add({
      [keyword === "enum" ? "definition.enum" : "definition.class"]: node,
      name,
      first,
      body,
      owner,
    });
  }
}

/** An access label is a block of the members up to the next one. */
function readSections(body: Node, isClass: boolean, reading: Reading): void {
  const children = body.children.slice(1, -1).filter(({ isExtra }) => !isExtra);
  const labels = children.flatMap((child, index) => (child.type === "access_specifier" ? [index] : []));
  const region = reading.regionAt(body);
  const sections = labels.map((index, order) => ({ index, end: labels[order + 1] ?? children.length }));
  for (const { index, end } of sections.toReversed()) {
    const [label, last] = [children[index], children[end - 1]];
    if (!label || !last) continue;
    const isOpen = region.isOpen && label.text !== CLOSED;
    reading.enter({ ...region, end: last.endIndex, isOpen });
    reading.add({ "definition.block": label, last, body: children[index + 1] }, isOpen ? label.text : CLOSED);
  }
  const unlabelled = children[labels[0] ?? -1]?.startIndex ?? body.endIndex;
  reading.enter({ ...region, end: unlabelled, isOpen: region.isOpen && !isClass });
}

export function readNamespace(node: Node, reading: Reading): void {
  const region = reading.regionAt(node);
  const name = node.childForFieldName("name");
  const parts = name?.descendantsOfType("namespace_identifier") ?? [];
  const spaces = [...region.spaces, ...parts].slice(0, 20);
  reading.enter({ end: node.endIndex, spaces, isOpen: region.isOpen && name !== null });
  if (!name) reading.add({ "definition.block": node }, CLOSED);
  else {
    const dotted = parts.map((part) => reading.textOf(part)).join(".");
    reading.add({ "definition.module": node, name, literal: name }, shorten(dotted, MAX_NAME));
  }
}
