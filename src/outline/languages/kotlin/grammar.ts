import type { Node } from "web-tree-sitter";
import type { CodeSymbol, Export, Import } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import { breakAtIndexes } from "../chains.js";
import { withParameterProperties } from "../constructors.js";
import { importOfPath, simpleTypeName } from "../dotted.js";
import { childOfType, exportAt, importAt, importedName } from "../nodes.js";
import { mask } from "./mask.js";

const PROPERTY = /\bva[lr] /;
const RESTRICTED = /\b(?:private|internal)\b/;

export const kotlin: Grammar = {
  name: "kotlin",
  language: "kotlin",
  extensions: [".kt", ".kts"],
  parser: "node_modules/@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm",
  queries: ["kotlin/outline.scm", "kotlin/uses.scm"],
  copyright: "2024 Amaan Qureshi",
  notation: withParameterProperties(
    braces({
      end: "",
      isListed: ({ kind, signature }, container) =>
        kind === "property" && container?.kind === "enum" && !PROPERTY.test(signature),
      isWhole: () => true,
    }),
    (parameter) => PROPERTY.test(parameter),
  ),
  rules: {
    isExported,
    readImports,
    readExports,
    ownerName: simpleTypeName,
    refineWords: breakAtIndexes,
    mask,
    syntax: {
      // The grammar treats some keywords as names, so the pattern excludes them.
      word: /`[^`\n]{1,200}`|(?<![\p{L}\p{N}_])(?!(?:it|true|false|null|break|continue|reified)\b)[\p{L}_][\p{L}\p{N}_]*/uy,
      accessor: /\.(?!\.)|(?<=[\w>)])::(?!class\b)/y,
      lead: /[(\s]*/y,
      passing: ["also", "apply", "copy"],
    },
  },
};

function isExported(_symbol: CodeSymbol, { visibility = "", container, isOwnerExported }: Declared): boolean {
  if (container && !isOwnerExported) return false;
  return (
    !RESTRICTED.test(visibility) && !(container?.kind === "block" && RESTRICTED.test(container.signature))
  );
}

function readImports(node: Node): Import[] {
  const path = childOfType(node, "qualified_identifier")?.text;
  if (path === undefined) return [];
  if (node.children.some(({ type }) => type === "*")) return [importAt(node, path, [importedName("*")])];
  return [importOfPath(node, path, childOfType(node, "identifier")?.text)];
}

/** An extension is listed as a member of its receiver, but is imported by its own name. */
function readExports(node: Node): Export[] {
  const modifiers = childOfType(node, "modifiers");
  if (RESTRICTED.test((modifiers && childOfType(modifiers, "visibility_modifier")?.text) ?? "")) return [];
  const name = childOfType(childOfType(node, "variable_declaration") ?? node, "identifier");
  return name ? [exportAt(node, name.text)] : [];
}
