import type { Node } from "web-tree-sitter";
import type { SymbolKind } from "../../../core/outline.js";
import { shorten } from "../../../text/lines.js";
import { MAX_NAME } from "../../definitions.js";
import { oneLine } from "../../signature.js";
import { childOfType } from "../nodes.js";
import { type Declared, operatorName, readDeclarator } from "./declarators.js";
import type { Reading } from "./reading.js";

/** A function, variable, field, typedef or parameter, with any number of declarators. */
interface Declaration {
  node: Node;
  type: Node | null;
  isTypedef: boolean;
  /** The body of a struct or enum that it defines in passing. */
  members: Node | null;
  /** Whether all of it is about one name. */
  isSingle: boolean;
}

/** Adds a declaration's bindings and, unless it is local, its definitions. */
export function readDeclaration(node: Node, reading: Reading): void {
  const isLocal = node.startIndex < reading.localUntil;
  const type = node.childForFieldName("type");
  const declarators = node.childrenForFieldName("declarator");
  const members = type?.type.endsWith("_specifier") ? type.childForFieldName("body") : null;
  const isTypedef = node.type === "type_definition";
  const declaration = { node, type, isTypedef, members, isSingle: declarators.length === 1 && !members };
  const isListed = !isLocal && !node.type.endsWith("parameter_declaration");
  if (isListed && !declaration.isSingle)
    reading.add({ statement: node, local: members, transparent: members });
  for (const declarator of declarators) {
    const declared = readDeclarator(declarator);
    if (!declared) continue;
    if (isListed && !defineWithMembers(declaration, declared, reading))
      define(declaration, declarator, declared, reading);
    if (isListed && isDisguised(declared, reading)) continue;
    const stated = statedType(declaration, declarator);
    // A loop over a range and a condition hold the value themselves.
    const value =
      declared.value ??
      (stated ? null : (node.childForFieldName("right") ?? node.childForFieldName("value")));
    reading.add({
      binding: declared.name,
      "binding.type": isTypedef ? null : stated,
      "binding.value": isTypedef ? stated : value,
    });
  }
}

/** `typedef struct {…} Item` is one symbol, and so is `struct {…} state`. Gives whether this is such a one. */
function defineWithMembers(
  { node, type, members, isTypedef }: Declaration,
  { name }: Declared,
  reading: Reading,
): boolean {
  if (!type || !members || reading.holders.has(type.id)) return false;
  const tag = type.childForFieldName("name");
  const isListed = !tag || (isTypedef && reading.textOf(tag) === reading.textOf(name));
  reading.holders.set(type.id, { declaration: node, isListed });
  if (!isListed) return false;
  const kind = !isTypedef ? "variable" : type.type === "enum_specifier" ? "enum" : "class";
  const [last, second] = node.childrenForFieldName("declarator");
  reading.add({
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
  reading: Reading,
): void {
  const { name, qualifiers, isFunction, value } = declared;
  const isField = node.type === "field_declaration";
  const kind: SymbolKind = isTypedef ? "type" : isFunction ? "function" : isField ? "property" : "variable";
  const own = isSingle ? node : declarator;
  const body = node.type === "function_definition" ? bodyOf(node, reading) : null;
  if (body) reading.localUntil = node.endIndex;
  const spelling = isDisguised(declared, reading)
    ? shorten(
        oneLine(
          reading.text.slice(node.startIndex, Math.min(declarator.endIndex, node.startIndex + MAX_NAME)),
        ),
        MAX_NAME,
      )
    : operatorName(reading.textOf(name));
  const parts = {
    [`definition.${kind}`]: own,
    name,
    body,
    whole: node.type === "function_definition" && !body ? node : null,
    first: reading.wrappers.get(node.startIndex),
    value: value ?? (isField && isSingle ? node.childForFieldName("default_value") : null),
    owner: ownersOf(qualifiers, reading.regionAt(node).spaces, reading),
    // So that the parameters of a prototype or a function pointer hide no other name.
    scope: body || declarator.id === name.id ? null : own,
  };
  reading.add(parts, spelling);
}

/** Where a function's signature ends, unless the mask has made its body out of `= default`. */
function bodyOf(node: Node, reading: Reading): Node | null {
  const body =
    (reading.isCpp && childOfType(node, "field_initializer_list")) || node.childForFieldName("body");
  return body && reading.text[body.startIndex] !== "=" ? body : null;
}

/** Whether the mask has made the name out of the middle of a macro that heads a body. */
function isDisguised({ name, isFunction }: Declared, { text }: Reading): boolean {
  return isFunction && /\w/.test(text.charAt(name.startIndex - 1));
}

/** `Cart::add` inside `namespace shop` belongs to `shop.Cart`, and so does `shop::Cart::add`. */
export function ownersOf(qualifiers: readonly Node[], spaces: readonly Node[], reading: Reading): Node[] {
  const [outermost] = qualifiers;
  if (!outermost) return [];
  const repeated = spaces.findIndex((space) => reading.textOf(space) === reading.textOf(outermost));
  return [...(repeated < 0 ? spaces : spaces.slice(0, repeated)), ...qualifiers];
}

function statedType({ type, members }: Declaration, declarator: Node): Node | null | undefined {
  if (members) return type?.childForFieldName("name");
  return type?.type === "placeholder_type_specifier"
    ? childOfType(declarator, "trailing_return_type")?.lastNamedChild
    : type;
}
