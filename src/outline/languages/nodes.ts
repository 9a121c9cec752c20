import type { Node } from "web-tree-sitter";
import type { Export, Import, ImportedName } from "../../core/outline.js";

export function fieldText(node: Node, field: string): string | undefined {
  return node.childForFieldName(field)?.text;
}

export function childOfType(node: Node, type: string): Node | undefined {
  return node.namedChildren.find((child) => child.type === type);
}

/** Returns a string literal's content. Any other text is returned unchanged. */
export function unquote(text: string): string {
  return /^["'`]/.test(text) ? text.slice(1, -1) : text;
}

export function importedName(name: string, alias?: string): ImportedName {
  return alias === undefined || alias === name ? { name } : { name, alias };
}

export function importAt(node: Node, source: string, names: ImportedName[]): Import {
  return { source, names, line: node.startPosition.row + 1 };
}

export function exportAt(node: Node, name: string, local?: string): Export {
  const line = node.startPosition.row + 1;
  return local === undefined || local === name ? { name, line } : { name, local, line };
}

/** Returns the exports of a statement that re-exports what it imports. */
export function reexports({ source, names, line }: Import): Export[] {
  return names.map(({ name, alias }) =>
    alias === undefined ? { name, source, line } : { name: alias, local: name, source, line },
  );
}
