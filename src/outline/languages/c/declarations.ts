import type { Node } from "web-tree-sitter";
import type { SymbolKind } from "../../../core/outline.js";
import { shorten } from "../../../text/lines.js";
import { MAX_NAME } from "../../definitions.js";
import { oneLine } from "../../signature.js";
import { childOfType } from "../nodes.js";
import { type Declared, operatorName, readDeclarator } from "./declarators.js";
import type { ReadState } from "./read-state.js";

/** A function, variable, field, typedef or parameter, with any number of declarators. */
interface Declaration {
  node: Node;
  type: Node | null;
  isTypedef: boolean;
  /** The body of a struct or enum that the declaration also defines. */
  members: Node | null;
  /** Whether the whole declaration is about one name. */
  isSingle: boolean;
}

/** Adds a declaration's bindings and, unless it is local, its definitions. */
export function readDeclaration(node: Node, state: ReadState): void {
  const isLocal = node.startIndex < state.localUntil;
  const type = node.childForFieldName("type");
  const declarators = node.childrenForFieldName("declarator");
  const members = type?.type.endsWith("_specifier") ? type.childForFieldName("body") : null;
  const isTypedef = node.type === "type_definition";
  const declaration = { node, type, isTypedef, members, isSingle: declarators.length === 1 && !members };
  const isListed = !isLocal && !node.type.endsWith("parameter_declaration");
  if (isListed && !declaration.isSingle) state.add({ statement: node, local: members, transparent: members });
  for (const declarator of declarators) {
    const declared = readDeclarator(declarator);
    if (!declared) continue;
    if (isListed && !defineWithMembers(declaration, declared, state))
      define(declaration, declarator, declared, state);
    if (isListed && isDisguised(declared, state)) continue;
    const stated = statedType(declaration, declarator);
    // In a range loop or a condition, the value belongs to the statement itself.
    const value =
      declared.value ??
      (stated ? null : (node.childForFieldName("right") ?? node.childForFieldName("value")));
    state.add({
      binding: declared.name,
      "binding.type": isTypedef ? null : stated,
      "binding.value": isTypedef ? stated : value,
    });
  }
}

/** Defines `typedef struct {…} Item` or `struct {…} state` as a single symbol, and returns whether it did. */
function defineWithMembers(
  { node, type, members, isTypedef }: Declaration,
  { name }: Declared,
  state: ReadState,
): boolean {
  if (!type || !members || state.holders.has(type.id)) return false;
  const tag = type.childForFieldName("name");
  const isListed = !tag || (isTypedef && state.textOf(tag) === state.textOf(name));
  state.holders.set(type.id, { declaration: node, isListed });
  if (!isListed) return false;
  const kind = !isTypedef ? "variable" : type.type === "enum_specifier" ? "enum" : "class";
  const [last, second] = node.childrenForFieldName("declarator");
  state.add({
    [`definition.${kind}`]: node,
    name,
    last: second && last,
    value: last?.childForFieldName("value"),
    literal: tag,
  });
  return true;
}

function define(
  { node, isTypedef, isSingle }: Declaration,
  declarator: Node,
  declared: Declared,
  state: ReadState,
): void {
  const { name, qualifiers, isFunction, value } = declared;
  const isField = node.type === "field_declaration";
  const kind: SymbolKind = isTypedef ? "type" : isFunction ? "function" : isField ? "property" : "variable";
  const own = isSingle ? node : declarator;
  const body = node.type === "function_definition" ? bodyOf(node, state) : null;
  if (body) state.localUntil = node.endIndex;
  const spelling = isDisguised(declared, state)
    ? shorten(
        oneLine(state.text.slice(node.startIndex, Math.min(declarator.endIndex, node.startIndex + MAX_NAME))),
        MAX_NAME,
      )
    : operatorName(state.textOf(name));
  const parts = {
    [`definition.${kind}`]: own,
    name,
    body,
    whole: node.type === "function_definition" && !body ? node : null,
    first: state.wrappers.get(node.startIndex),
    value: value ?? (isField && isSingle ? node.childForFieldName("default_value") : null),
    owner: ownersOf(qualifiers, state.regionAt(node).spaces, state),
    // The scope keeps the parameters of a prototype or a function pointer from shadowing other names.
    scope: body || declarator.id === name.id ? null : own,
  };
  state.add(parts, spelling);
}

/** Returns the node that ends a function's signature, unless the mask made that body out of `= default`. */
function bodyOf(node: Node, state: ReadState): Node | null {
  const body = (state.isCpp && childOfType(node, "field_initializer_list")) || node.childForFieldName("body");
  return body && state.text[body.startIndex] !== "=" ? body : null;
}

/** Whether the mask made the name out of the middle of a macro that heads a body. */
function isDisguised({ name, isFunction }: Declared, { text }: ReadState): boolean {
  return isFunction && /\w/.test(text.charAt(name.startIndex - 1));
}

/** `Cart::add` inside `namespace shop` belongs to `shop.Cart`, and so does `shop::Cart::add`. */
export function ownersOf(qualifiers: readonly Node[], spaces: readonly Node[], state: ReadState): Node[] {
  const [outermost] = qualifiers;
  if (!outermost) return [];
  const repeated = spaces.findIndex((space) => state.textOf(space) === state.textOf(outermost));
  return [...(repeated < 0 ? spaces : spaces.slice(0, repeated)), ...qualifiers];
}

function statedType({ type, members }: Declaration, declarator: Node): Node | null | undefined {
  if (members) return type?.childForFieldName("name");
  return type?.type === "placeholder_type_specifier"
    ? childOfType(declarator, "trailing_return_type")?.lastNamedChild
    : type;
}
