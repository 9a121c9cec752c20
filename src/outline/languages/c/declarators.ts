import type { Node } from "web-tree-sitter";
import { shorten } from "../../../text/lines.js";
import { MAX_NAME } from "../../definitions.js";

/** What one declarator declares. */
export interface Declared {
  name: Node;
  /** `shop` and `Cart`, in `shop::Cart<T>::add`. */
  qualifiers: Node[];
  /** True for a function, and false for a pointer to a function. */
  isFunction: boolean;
  value: Node | null;
}

const NAMES = /^(?:\w*identifier|primitive_type|destructor_name)$/;

/** Follows a declarator, or the name of a type, down to the name itself. */
export function readDeclarator(declarator: Node): Declared | undefined {
  const qualifiers: Node[] = [];
  let isFunction = false;
  let value: Node | null = null;
  for (let node: Node | null = declarator; node; ) {
    const type: string = node.type;
    if (type === "qualified_identifier") {
      const scope = node.childForFieldName("scope");
      if (scope) qualifiers.push(scope.childForFieldName("name") ?? scope);
    } else if (NAMES.test(type)) return { name: node, qualifiers, isFunction, value };
    else if (type === "init_declarator") value = node.childForFieldName("value");
    else if (type === "structured_binding_declarator" || type.startsWith("abstract_")) return undefined;
    else if (/^(?:function|pointer|reference|array)_/.test(type)) isFunction = type === "function_declarator";
    node = node.childForFieldName("declarator") ?? node.childForFieldName("name") ?? node.lastNamedChild;
  }
  return undefined;
}

/** Normalises the spacing of an operator's name. Returns undefined for any other name. */
export function operatorName(source: string): string | undefined {
  if (!/^operator\W/.test(source)) return undefined;
  const rest = shorten(source, MAX_NAME).slice("operator".length).replace(/\s+/g, " ").trim();
  return /^[\w:]/.test(rest) ? `operator ${rest}` : `operator${rest.replaceAll(" ", "")}`;
}
