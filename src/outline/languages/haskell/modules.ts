import type { Node } from "web-tree-sitter";
import type { Export, Import } from "../../../core/outline.js";
import { childOfType, exportAt, fieldText, importAt, importedName } from "../nodes.js";
import { bare } from "./declarations.js";

export function readImports(node: Node): Import[] {
  const source = fieldText(node, "module") ?? "";
  const has = (keyword: string): boolean => node.children.some(({ type }) => type === keyword);
  const alias = fieldText(node, "alias");
  if (has("qualified")) return [importAt(node, source, [importedName("*", alias ?? source)])];
  const list = has("hiding") ? undefined : childOfType(node, "import_list");
  const listed = list ? list.childrenForFieldName("name").flatMap(namesIn) : ["*"];
  const names = [...new Set(listed)].map((name) => importedName(name));
  return [importAt(node, source, alias === undefined ? names : [...names, importedName("*", alias)])];
}

/** The names that `Cart(..)` stands for are unknown here, so it counts as importing everything. */
function namesIn(item: Node): string[] {
  return item.namedChildren
    .flatMap((child) => (child.type === "children" ? child.namedChildren : child))
    .filter(({ isExtra, type }) => !isExtra && type !== "namespace")
    .map((name) => (name.type === "all_names" ? "*" : bare(name)));
}

/** Reads a module's export list. */
export function readExports(list: Node): Export[] {
  return list.namedChildren.flatMap((item): Export[] => {
    if (item.type === "module_export")
      return [{ ...exportAt(item, "*"), source: fieldText(item, "module") ?? "" }];
    const names = item.type === "export" ? namesIn(item).filter((name) => name !== "*") : [];
    return names.map((name) => exportAt(item, name));
  });
}
