import type { Node } from "web-tree-sitter";
import type { Import } from "../../core/outline.js";
import { importAt, importedName } from "./nodes.js";

/** Builds an import of a dotted path's last segment from the segments before it. */
export function importOfPath(node: Node, path: string, alias?: string): Import {
  const dot = path.lastIndexOf(".");
  return importAt(node, path.slice(0, Math.max(dot, 0)), [importedName(path.slice(dot + 1), alias)]);
}

/**
 * Returns `Map` for `java.util.Map<K, V>?`, and nothing for a type parameter, which
 * by convention is one capital.
 */
export function simpleTypeName(type: string): string | undefined {
  const name = /^[\p{L}_][\p{L}\p{N}_.]*/u.exec(type)?.[0].split(".").at(-1);
  return name && !/^[A-Z]\d?$/.test(name) ? name : undefined;
}
