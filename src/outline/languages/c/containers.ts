import type { Node } from "web-tree-sitter";
import { shorten } from "../../../text/lines.js";
import { MAX_NAME } from "../../definitions.js";
import { ownersOf } from "./declarations.js";
import { readDeclarator } from "./declarators.js";
import type { ReadState } from "./read-state.js";

/** The name of a block whose members other files cannot reach. */
export const CLOSED = "private";

/** Adds the struct, class, union or enum that has this body. */
export function readType(body: Node, state: ReadState): void {
  const node = body.parent;
  if (!node) return;
  const region = state.regionAt(node);
  const holder = state.holders.get(node.id);
  const tag = node.childForFieldName("name");
  const declared = tag ? readDeclarator(tag) : undefined;
  const keyword = node.type.replace("_specifier", "");
  const isTypedef = holder?.declaration.type === "type_definition";
  const first = isTypedef ? holder.declaration : state.wrappers.get(node.startIndex);
  if (state.isCpp && keyword !== "enum") readSections(body, keyword === "class", state);
  if (holder?.isListed) return;
  if (!declared) state.add({ "definition.block": node, body }, region.isOpen ? keyword : CLOSED);
  else if (node.startIndex < state.localUntil) state.add({ binding: declared.name });
  else {
    const { name, qualifiers } = declared;
    const owner = ownersOf(qualifiers, region.spaces, state);
    state.add({
      [keyword === "enum" ? "definition.enum" : "definition.class"]: node,
      name,
      first,
      body,
      owner,
    });
  }
}

/** An access label is a block of the members up to the next one. */
function readSections(body: Node, isClass: boolean, state: ReadState): void {
  const children = body.children.slice(1, -1).filter(({ isExtra }) => !isExtra);
  const labels = children.flatMap((child, index) => (child.type === "access_specifier" ? [index] : []));
  const region = state.regionAt(body);
  const sections = labels.map((index, order) => ({ index, end: labels[order + 1] ?? children.length }));
  for (const { index, end } of sections.toReversed()) {
    const [label, last] = [children[index], children[end - 1]];
    if (!label || !last) continue;
    const isOpen = region.isOpen && label.text !== CLOSED;
    state.enter({ ...region, end: last.endIndex, isOpen });
    state.add({ "definition.block": label, last, body: children[index + 1] }, isOpen ? label.text : CLOSED);
  }
  const unlabelled = children[labels[0] ?? -1]?.startIndex ?? body.endIndex;
  state.enter({ ...region, end: unlabelled, isOpen: region.isOpen && !isClass });
}

export function readNamespace(node: Node, state: ReadState): void {
  const region = state.regionAt(node);
  const name = node.childForFieldName("name");
  const parts = name?.descendantsOfType("namespace_identifier") ?? [];
  const spaces = [...region.spaces, ...parts].slice(0, 20);
  state.enter({ end: node.endIndex, spaces, isOpen: region.isOpen && name !== null });
  if (!name) state.add({ "definition.block": node }, CLOSED);
  else {
    const dotted = parts.map((part) => state.textOf(part)).join(".");
    state.add({ "definition.module": node, name, literal: name }, shorten(dotted, MAX_NAME));
  }
}
