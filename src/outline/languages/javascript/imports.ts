import type { Node } from "web-tree-sitter";
import type { Import, ImportedName } from "../../../core/outline.js";
import { childOfType, fieldText, importAt, importedName, unquote } from "../nodes.js";
import { unmaskAlias } from "./masks.js";

/** Reads an `import` or `export … from` statement, a call of `require` or `import`, or Angular's `templateUrl`. */
export function readImports(node: Node): Import[] {
  if (node.type === "pair") return [importAt(node, templatePath(fieldText(node, "value") ?? ""), [])];
  if (node.type === "call_expression") {
    const source = node.childForFieldName("arguments")?.firstNamedChild?.text ?? "";
    return [importAt(node, unquote(source), namesBoundTo(node))];
  }
  const source = fieldText(childOfType(node, "import_require_clause") ?? node, "source");
  if (source === undefined) return [];
  const clauses = childOfType(node, "import_clause")?.namedChildren ?? node.children;
  return [importAt(node, unquote(source), clauses.flatMap(namesOf))];
}

/** A template path is relative even without a leading dot. */
function templatePath(quoted: string): string {
  return unquote(quoted).replace(/^(?!\.)/, "./");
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

/** Returns the names bound by `const … = require("x")`, `require("x").name` or `await import("x")`. */
function namesBoundTo(call: Node): ImportedName[] {
  const isRequire = fieldText(call, "function") === "require";
  let user = call.parent;
  if (!isRequire && user?.type !== "await_expression") return namesLoadedLazily(user);
  while (user?.type === "await_expression" || user?.type === "parenthesized_expression") user = user.parent;
  const member = user?.type === "member_expression" ? fieldText(user, "property") : undefined;
  if (member !== undefined) user = user?.parent ?? null;
  const target = user?.type === "variable_declarator" ? user.childForFieldName("name") : null;
  if (target?.type === "identifier") return [importedName(member ?? "*", target.text)];
  if (member !== undefined) return [importedName(member)];
  return target?.type === "object_pattern" ? namesInPattern(target) : [];
}

/**
 * Returns the names used from a lazy import: the default export for `() => import("x")`, or
 * those that its `then` picks.
 */
function namesLoadedLazily(user: Node | null): ImportedName[] {
  if (user?.type === "arrow_function" || user?.type === "return_statement") return [importedName("default")];
  if (user?.type === "variable_declarator") return [importedName("*", fieldText(user, "name"))];
  if (user?.type !== "member_expression" || fieldText(user, "property") !== "then") return [];
  const callback = user.parent?.childForFieldName("arguments")?.firstNamedChild;
  const first =
    callback?.childForFieldName("parameter") ?? callback?.childForFieldName("parameters")?.firstNamedChild;
  const parameter = first?.childForFieldName("pattern") ?? first;
  if (!callback || !parameter) return [];
  if (parameter.type === "object_pattern") return namesInPattern(parameter);
  const members = callback.descendantsOfType("member_expression").filter((each) => {
    const object = each.childForFieldName("object");
    return object?.type === "identifier" && object.text === parameter.text;
  });
  return [...new Set(members.map((each) => fieldText(each, "property") ?? ""))].map((name) =>
    importedName(name),
  );
}

function namesInPattern(pattern: Node): ImportedName[] {
  return pattern.namedChildren.flatMap((property) => {
    if (property.type === "shorthand_property_identifier_pattern") return [importedName(property.text)];
    const name = fieldText(property, "key") ?? fieldText(property, "left");
    const value = property.childForFieldName("value");
    const alias = value?.type === "identifier" ? value.text : undefined;
    return name === undefined ? [] : [importedName(unquote(name), alias)];
  });
}
