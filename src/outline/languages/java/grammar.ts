import type { Node } from "web-tree-sitter";
import type { CodeSymbol, Import } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import { withParameterProperties } from "../constructors.js";
import { childOfType, fieldText, importAt, importedName } from "../nodes.js";

export const java: Grammar = {
  name: "java",
  language: "java",
  extensions: [".java"],
  queries: ["java/outline.scm", "java/uses.scm", "java/chunks.scm"],
  copyright: "2017 Ayman Nadeem",
  notation: withParameterProperties(braces({ isListed: isEnumConstant }), (_parameter, type) =>
    isRecord(type),
  ),
  rules: { isExported, readImports, syntax: { accessor: /\.(?!\.)|::/y, lead: /(?:[(\s]|new\b)*/y } },
};

function isExported(symbol: CodeSymbol, { visibility, container, isOwnerExported }: Declared): boolean {
  if (container && !isOwnerExported) return false;
  if (visibility !== undefined) return visibility !== "private";
  if (container && isRecord(container) && symbol.kind === "property" && !/\bstatic /.test(symbol.signature))
    return true;
  return container?.kind === "interface" || isEnumConstant(symbol, container);
}

function isRecord({ name, signature }: CodeSymbol): boolean {
  return signature.includes(`record ${name}`);
}

/** Among an enum's members, only constants and constructors have no type before the name. */
function isEnumConstant({ name, signature }: CodeSymbol, container: CodeSymbol | undefined): boolean {
  if (container?.kind !== "enum" || name === container.name) return false;
  return signature.replace(/^(@[\w.]+(\([^)]*\))? )+/, "").startsWith(name);
}

function readImports(node: Node): Import[] {
  const path = childOfType(node, "scoped_identifier") ?? childOfType(node, "identifier");
  if (!path) return [];
  if (childOfType(node, "asterisk")) return [importAt(node, path.text, [importedName("*")])];
  return [
    importAt(node, fieldText(path, "scope") ?? "", [importedName(fieldText(path, "name") ?? path.text)]),
  ];
}
