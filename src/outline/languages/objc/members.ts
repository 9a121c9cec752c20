import type { Node, QueryMatch } from "web-tree-sitter";
import type { Captures } from "../../captures.js";
import type { Word } from "../../uses/words.js";
import { readDeclarator } from "../c/declarators.js";
import { refine as refineAsC } from "../c/refine.js";
import { matchOf, readingWith } from "../matches.js";
import { childOfType } from "../nodes.js";

const HEAD = /^(?:identifier|parameterized_arguments|protocol_reference_list|generic_arguments)$/;

const readMembers = readingWith({ container: readContainer, fields: readFields });

export function refine(matches: readonly QueryMatch[], text: string): QueryMatch[] {
  return refineAsC(readMembers(matches, text), text, false);
}

/** A category or an extension adds to a class that is defined elsewhere. */
function readContainer(node: Node, text: string): QueryMatch[] {
  // A macro opened it, so it has no name that we know.
  if (text[node.startIndex] !== "@") return [];
  const { children } = node;
  const name = childOfType(node, "identifier");
  const headEnd = children.findLast(({ type }) => type === ")" || HEAD.test(type));
  const base = node.childForFieldName("superclass");
  const lists = children.filter(
    ({ type, startIndex }) =>
      type !== "identifier" && HEAD.test(type) && startIndex > (base?.startIndex ?? 0),
  );
  const adopted = lists.flatMap((list) => list.namedChildren);
  const isProtocol = node.type === "protocol_declaration";
  const parts = {
    name,
    body: headEnd?.nextSibling,
    extends: isProtocol ? adopted : base,
    implements: isProtocol ? null : adopted,
    literal: node.childForFieldName("category"),
  };
  if (children.some(({ type }) => type === "("))
    return [matchOf({ "definition.block": node, owner: name, ...parts })];
  return [matchOf({ [isProtocol ? "definition.interface" : "definition.class"]: node, ...parts })];
}

/** Reads a property or an instance variable. */
function readFields(node: Node): QueryMatch[] {
  const declaration = childOfType(node, "struct_declaration");
  const children = declaration?.namedChildren ?? [];
  const type = children.find((child) =>
    /^(?:type_identifier|\w+_specifier|primitive_type)$/.test(child.type),
  );
  return children.flatMap((child) => {
    const name = child.type === "struct_declarator" ? readDeclarator(child)?.name : undefined;
    return name
      ? matchOf({ "definition.property": node, name, binding: name, "binding.type": type, scope: child })
      : [];
  });
}

/** In `[cart add:item]`, `add` is a member of `cart`. The selector's further parts are not mentions. */
export function addReceivers(words: Word[], captures: Captures): void {
  const byStart = new Map(words.map((word) => [word.start, word]));
  const labels = new Set<number>();
  for (const message of captures.named("message")) {
    const [first, ...rest] = message.childrenForFieldName("method");
    for (const label of rest) labels.add(label.startIndex);
    const word = first && byStart.get(first.startIndex);
    if (!word) continue;
    const receiver = message.childForFieldName("receiver");
    const last = receiver?.childForFieldName("method") ?? receiver?.childForFieldName("field") ?? receiver;
    word.receiver = (last?.childCount === 0 && byStart.get(last.startIndex)) || null;
    word.isCalled = true;
  }
  let kept = 0;
  for (const word of words) if (!labels.has(word.start)) words[kept++] = word;
  words.length = kept;
}
