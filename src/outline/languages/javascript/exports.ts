import type { Node } from "web-tree-sitter";
import type { Export } from "../../../core/outline.js";
import { childOfType, exportAt, fieldText, reexports, unquote } from "../nodes.js";
import { namesOf, readImports } from "./imports.js";

/** Reads an `export` statement or an assignment to `exports`. Exported declarations are found as symbols. */
export function readExports(node: Node): Export[] {
  if (node.type === "assignment_expression") return readCommonJs(node);
  if (node.childForFieldName("source")) return readImports(node).flatMap(reexports);
  const list = childOfType(node, "export_clause");
  if (list) return namesOf(list).map(({ name, alias }) => exportAt(node, alias ?? name, name));
  // `export = value` is TypeScript's way to write `module.exports = value`.
  if (!node.children.some(({ type }) => type === "default" || type === "=")) return [];
  return [exportAt(node, "default", nameOf(node.childForFieldName("declaration") ?? node.lastNamedChild))];
}

function readCommonJs(assignment: Node): Export[] {
  const target = fieldText(assignment, "left") ?? "";
  // Compilers declare each export as `void 0` before they assign it.
  if (assignment.text.endsWith("= void 0")) return [];
  let value = assignment.childForFieldName("right");
  if (value?.type === "assignment_expression") value = value.childForFieldName("right");
  if (target !== "module.exports") {
    const local = value?.type === "identifier" ? value.text : undefined;
    return [exportAt(assignment, target.slice(target.lastIndexOf(".") + 1), local)];
  }
  if (value?.type === "object") return value.namedChildren.flatMap(readProperty);
  return passedOn(value) ?? [exportAt(assignment, "default", nameOf(value) ?? target)];
}

/** Returns a re-export of all of another module, if the value is a call of `require`. */
function passedOn(value: Node | null): Export[] | undefined {
  if (value?.type !== "call_expression" || fieldText(value, "function") !== "require") return undefined;
  return readImports(value).map(({ source, line }) => ({ name: "*", source, line }));
}

function readProperty(property: Node): Export[] {
  if (property.type === "spread_element") return passedOn(property.firstNamedChild) ?? [];
  if (property.type === "shorthand_property_identifier") return [exportAt(property, property.text)];
  const name = fieldText(property, "key") ?? fieldText(property, "name");
  const value = property.childForFieldName("value");
  const local = value?.type === "identifier" ? value.text : undefined;
  return name === undefined ? [] : [exportAt(property, unquote(name), local)];
}

function nameOf(value: Node | null): string | undefined {
  return value?.type === "identifier" ? value.text : value?.childForFieldName("name")?.text;
}
