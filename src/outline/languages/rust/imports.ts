import type { Node } from "web-tree-sitter";
import { getOrCreate } from "../../../core/collections.js";
import type { Import, ImportedName } from "../../../core/outline.js";
import { fieldText, importAt, importedName } from "../nodes.js";

/** Reads `use`, `extern crate` and `mod name;`. A `use` tree gives one import for each path in it. */
export function readImports(node: Node): Import[] {
  const tree = node.childForFieldName("argument");
  if (!tree) {
    const name = fieldText(node, "name") ?? "";
    const source = node.type === "mod_item" ? `self::${name}` : name;
    return [importAt(node, source, [importedName("*", fieldText(node, "alias") ?? name)])];
  }
  const bySource = new Map<string, ImportedName[]>();
  const pending = [{ prefix: "", node: tree }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { type } = next.node;
    if (type.endsWith("use_list")) {
      const prefix = join(next.prefix, fieldText(next.node, "path") ?? "");
      const items = (next.node.childForFieldName("list") ?? next.node).namedChildren;
      for (const item of items.toReversed()) if (!item.isExtra) pending.push({ prefix, node: item });
      continue;
    }
    const path = type === "use_as_clause" ? (fieldText(next.node, "path") ?? "") : next.node.text;
    const [source, name] = splitPath(join(next.prefix, path), fieldText(next.node, "alias"));
    getOrCreate(bySource, source, () => []).push(name);
  }
  return [...bySource].map(([source, names]) => importAt(node, source, names));
}

function splitPath(path: string, alias: string | undefined): [string, ImportedName] {
  const full = path.replace(/::self$/, "");
  const cut = full.lastIndexOf("::");
  if (cut <= 0) return [full, importedName("*", alias ?? full)];
  return [full.slice(0, cut), importedName(full.slice(cut + 2), alias)];
}

function join(prefix: string, path: string): string {
  return prefix === "" || path === "" ? prefix + path : `${prefix}::${path}`;
}
