import type { Node } from "web-tree-sitter";
import type { Export, Import, ImportedName } from "../../../core/outline.js";
import { childOfType, exportAt, fieldText, importAt, importedName } from "../nodes.js";

/** Reads `require "m"` or `pcall(require, "m")`, and the variable that takes its result. */
export function readImports(call: Node): Import[] {
  const [source] = call.descendantsOfType("string_content");
  return source ? [importAt(call, source.text, namesBoundTo(call))] : [];
}

function namesBoundTo(call: Node): ImportedName[] {
  const member = call.parent?.type === "dot_index_expression" ? call.parent : undefined;
  const values = (member ?? call).parent;
  const assignment =
    values?.type === "expression_list" && values.namedChildCount === 1 ? values.parent : null;
  // The first result of `pcall` says whether it worked.
  const position = fieldText(call, "name") === "pcall" ? 1 : 0;
  const variable =
    assignment && childOfType(assignment, "variable_list")?.childrenForFieldName("name")[position];
  if (variable?.type !== "identifier") return [];
  return [importedName((member && fieldText(member, "field")) ?? "*", variable.text)];
}

/** The value that a file returns is its `default`, and each key of a table written in place is a name. */
export function readExports(returned: Node): Export[] {
  const value =
    fieldText(returned, "name") === "setmetatable"
      ? returned.childForFieldName("arguments")?.firstNamedChild
      : returned;
  if (value?.type !== "table_constructor")
    return [exportAt(returned, "default", value?.type === "identifier" ? value.text : undefined)];
  return value.namedChildren.flatMap((field) => {
    const key = field.firstChild?.type === "identifier" ? fieldText(field, "name") : undefined;
    const held = field.childForFieldName("value");
    const isName = held?.type === "identifier" || held?.type === "dot_index_expression";
    return key === undefined ? [] : [exportAt(field, key, isName ? held.text : undefined)];
  });
}
