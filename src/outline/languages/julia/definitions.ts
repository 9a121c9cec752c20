import type { Node, QueryMatch } from "web-tree-sitter";
import { matchOf, type Parts } from "../matches.js";
import { childOfType } from "../nodes.js";

/** Nodes whose first child is the part that matters, as in `f(x)::T where T` and `Cart{T} <: Base`. */
const WRAPPER = /^(?:signature|type_head|named_argument|(?:where|typed|parametrized_type|splat)_expression)$/;

function unwrapped(node: Node | null | undefined): Node | undefined {
  let inner = node;
  while (inner && WRAPPER.test(inner.type)) inner = inner.firstNamedChild;
  return inner ?? undefined;
}

/** Reads `function f(x) … end` or a macro. */
export function readRoutine(node: Node): QueryMatch[] {
  const head = childOfType(node, "signature");
  const kind = node.type === "macro_definition" ? "definition.macro" : "definition.function";
  return readCallable({ [kind]: node, body: head?.nextSibling }, unwrapped(head));
}

/** Reads `f(x) = …`, `x = …` or a struct's `x::Int = …`. */
export function readAssignment(node: Node): QueryMatch[] {
  const [target, value] = [unwrapped(node.firstNamedChild), node.lastNamedChild];
  if (target?.type === "call_expression")
    return readCallable({ "definition.function": node, body: value, scope: node, hidden: value }, target);
  const names = target?.type.includes("tuple") ? target.namedChildren : target ? [target] : [];
  const container = node.parent?.type;
  return names
    .filter(({ type }) => type === "identifier")
    .map((name) =>
      matchOf({
        "definition.variable": container === "compound_statement" ? null : node,
        name,
        value,
        hidden: value,
        assignment: container === "struct_definition" ? null : node,
        binding: name,
        "binding.value": value,
      }),
    );
}

function readCallable(parts: Parts, head: Node | undefined): QueryMatch[] {
  const isCall = head?.type === "call_expression";
  const callee = unwrapped(isCall ? head.firstNamedChild : head);
  const isQualified = callee?.type === "field_expression";
  // A callable object, as in `(cart::Cart)(item)`, is named after its type.
  const object = callee?.type === "parenthesized_expression" ? callee.firstNamedChild?.lastNamedChild : null;
  const name = isQualified ? callee.lastNamedChild : (unwrapped(object) ?? callee);
  if (!name) return [];
  const owner = isQualified ? callee.firstNamedChild : null;
  const parameters = isCall ? (childOfType(head, "argument_list")?.namedChildren ?? []) : [];
  return [
    matchOf({ ...parts, name, owner }, name.text.replace(/^:?\(?(?=.)|(?<=.)\)$/g, "")),
    ...parameters.flatMap(readTyped),
  ];
}

/** Reads the binding of `x`, `x::T` or `x::T = 1`. */
function readTyped(node: Node): QueryMatch[] {
  const name = unwrapped(node);
  const type = name?.parent?.type === "typed_expression" ? name.nextNamedSibling : null;
  return name?.type === "identifier" ? [matchOf({ binding: name, "binding.type": type })] : [];
}

/** Reads a struct with its fields, or an abstract or primitive type. */
export function readType(node: Node): QueryMatch[] {
  const head = childOfType(node, "type_head");
  const relation = head && childOfType(head, "binary_expression");
  const name = unwrapped(relation?.firstNamedChild ?? head);
  if (!name) return [];
  const parts = { name, extends: relation?.lastNamedChild };
  if (node.type !== "struct_definition") return [matchOf({ "definition.interface": node, ...parts })];
  const fields = node.namedChildren
    .map((child) =>
      /^(?:const_statement|binary_expression)$/.test(child.type) ? (child.firstNamedChild ?? child) : child,
    )
    .filter(({ type }) => type === "identifier" || type === "typed_expression");
  return [
    matchOf({ "definition.class": node, body: head?.nextSibling, ...parts }),
    ...fields.flatMap((field) => [
      matchOf({ "definition.property": field, name: unwrapped(field) }),
      ...readTyped(field),
    ]),
  ];
}

/** Reads `@enum Colour red green`, whose values may also be in a block. */
export function readEnum(node: Node): QueryMatch[] {
  const [head, ...rest] = node.lastNamedChild?.namedChildren ?? [];
  const values = rest.flatMap((each) => (each.type === "compound_statement" ? each.namedChildren : each));
  return [
    matchOf({ "definition.enum": node, name: unwrapped(head), body: rest[0] }),
    ...values
      .filter(({ type }) => type === "identifier")
      .map((name) => matchOf({ "definition.property": name, name })),
  ];
}
