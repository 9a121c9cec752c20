import type { Node, QueryMatch } from "web-tree-sitter";
import type { Import } from "../../../core/outline.js";
import { matchOf } from "../matches.js";
import { importAt, importedName } from "../nodes.js";

const DEFINE = /^#\s*define\s+([^\s(]+)/;

/** Uses the original text to distinguish real comments from what the mask disguised as comments. */
export function readRemark(node: Node, text: string): QueryMatch {
  if (text[node.startIndex] === "/") return matchOf({ comment: node });
  const source = text.slice(node.startIndex, node.endIndex);
  if (source.startsWith("#")) {
    const name = DEFINE.exec(source)?.[1];
    return name
      ? matchOf({ "definition.macro": node, whole: node, literal: node }, name)
      : matchOf({ import: node });
  }
  if (/["']$/.test(source)) return matchOf({ literal: node });
  return matchOf({ prefix: node, literal: source.includes('"') ? node : null });
}

export function readMacro(node: Node, text: string): QueryMatch {
  const value = node.childForFieldName("value");
  if (node.type === "preproc_function_def") return matchOf({ "definition.macro": node, body: value });
  const isText = value && /["']/.test(text.slice(value.startIndex, value.endIndex));
  return matchOf({ "definition.macro": node, value, literal: isText ? value : null });
}

export function readImports(node: Node): Import[] {
  const source = /^[^"<]*["<]([^">]+)[">]/.exec(node.text)?.[1];
  return source ? [importAt(node, source, [importedName("*")])] : [];
}
