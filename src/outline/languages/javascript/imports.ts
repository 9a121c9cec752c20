import type { Node } from "web-tree-sitter";
import type { Import, ImportedName } from "../../../core/outline.js";
import { childOfType, fieldText, importAt, importedName, unquote } from "../nodes.js";
import { unmaskAlias } from "./masks.js";

/** Reads an `import` or `export … from` statement, or a call of `require` or `import`. */
export function readImports(node: Node): Import[] {
  if (node.type === "call_expression") {
    const source = node.childForFieldName("arguments")?.firstNamedChild?.text ?? "";
    return [importAt(node, unquote(source), namesBoundTo(node))];
  }
  const source = fieldText(childOfType(node, "import_require_clause") ?? node, "source");
  if (source === undefined) return [];
  const clauses = childOfType(node, "import_clause")?.namedChildren ?? node.children;
  return [importAt(node, unquote(source), clauses.flatMap(namesOf))];
}

export function namesOf(clause: Node): ImportedName[] {
  switch (clause.type) {
    case "identifier":
      return [importedName("default", clause.text)];
    case "*":
      return [importedName("*")];
    case "namespace_import":
    case "namespace_export":
      return [importedName("*", unquote(clause.lastChild?.text ?? ""))];
    case "import_require_clause":
      return [importedName("*", clause.firstChild?.text)];
    case "named_imports":
    case "export_clause":
      return clause.namedChildren.flatMap((specifier) => {
        const name = fieldText(specifier, "name");
        const alias = fieldText(specifier, "alias");
        return name === undefined ? [] : [importedName(unquote(name), alias && unquote(unmaskAlias(alias)))];
      });
    default:
      return [];
  }
}

/** The names in `const … = require("x")`, `require("x").name` or `await import("x")`. */
function namesBoundTo(call: Node): ImportedName[] {
  let user = call.parent;
  const member = user?.type === "member_expression" ? fieldText(user, "property") : undefined;
  if (member !== undefined || user?.type === "await_expression") user = user?.parent ?? null;
  const target = user?.type === "variable_declarator" ? user.childForFieldName("name") : null;
  if (target?.type === "identifier") return [importedName(member ?? "*", target.text)];
  if (member !== undefined) return fieldText(call, "function") === "require" ? [importedName(member)] : [];
  if (target?.type !== "object_pattern") return [];
  return target.namedChildren.flatMap((property) => {
    if (property.type === "shorthand_property_identifier_pattern") return [importedName(property.text)];
    const name = fieldText(property, "key") ?? fieldText(property, "left");
    const value = property.childForFieldName("value");
    const alias = value?.type === "identifier" ? value.text : undefined;
    return name === undefined ? [] : [importedName(unquote(name), alias)];
  });
}
