import type { Node } from "web-tree-sitter";
import type { Import } from "../../core/outline.js";
import { importAt, importedName } from "./nodes.js";

/** Imports the last segment of a dotted path from the ones before it. */
export function importOfPath(node: Node, path: string, alias?: string): Import {
  const dot = path.lastIndexOf(".");
  return importAt(node, path.slice(0, Math.max(dot, 0)), [importedName(path.slice(dot + 1), alias)]);
}

/** `Map` in `java.util.Map<K, V>?`. A type parameter, by convention one capital, names no type. */
export function simpleTypeName(type: string): string | undefined {
  const name = /^[\p{L}_][\p{L}\p{N}_.]*/u.exec(type)?.[0].split(".").at(-1);
  return name && !/^[A-Z]\d?$/.test(name) ? name : undefined;
}
