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

/** The value that a file returns is its `default` export, and each of its keys is a named export. */
export function readExports(returned: Node): Export[] {
  const isWrapped = fieldText(returned, "name") === "setmetatable";
  const value = isWrapped ? returned.childForFieldName("arguments")?.firstNamedChild : returned;
  if (value?.type === "table_constructor") return keysOf(value);
  if (value?.type !== "identifier") return [exportAt(returned, "default")];
  const table = value.text;
  const statements = returned.tree.rootNode.namedChildren;
  return [exportAt(returned, "default", table), ...statements.flatMap((each) => keysSetBy(each, table))];
}

function keysOf(constructed: Node, table?: string): Export[] {
  return constructed.namedChildren.flatMap((field) => {
    const key = field.firstChild?.type === "identifier" ? fieldText(field, "name") : undefined;
    return key === undefined ? [] : [keyAt(field, key, field.childForFieldName("value"), table)];
  });
}

/** A key exports the variable that it is set to, or else its own definition. */
function keyAt(node: Node, key: string, value: Node | null | undefined, table?: string): Export {
  const isVariable = value?.type === "identifier" && value.text !== table;
  return exportAt(node, key, isVariable ? value.text : table && `${table}.${key}`);
}

/** Reads `function M.f()`, `M.f = …` and `local M = { f = … }`. */
function keysSetBy(statement: Node, table: string): Export[] {
  const node = childOfType(statement, "assignment_statement") ?? statement;
  const target = (childOfType(node, "variable_list") ?? node).childForFieldName("name");
  const value = childOfType(node, "expression_list")?.firstNamedChild;
  if (!target || node.type === "function_call") return [];
  if (target.text === table) return value?.type === "table_constructor" ? keysOf(value, table) : [];
  const key = target.lastChild;
  const isKey = key?.type === "identifier" && fieldText(target, "table") === table;
  return isKey ? [keyAt(node, key.text, value, table)] : [];
}
