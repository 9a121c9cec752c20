import type { Node } from "web-tree-sitter";
import type { CodeSymbol, Import } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import { childOfType, fieldText, importAt, importedName } from "../nodes.js";

export const java: Grammar = {
  name: "java",
  language: "java",
  extensions: [".java"],
  queries: ["java/outline.scm"],
  copyright: "2017 Ayman Nadeem",
  rules: { isExported, readImports },
};

function isExported({ name, signature }: CodeSymbol, declared: Declared): boolean {
  const { visibility, container, isOwnerExported } = declared;
  if (container && !isOwnerExported) return false;
  if (visibility !== undefined) return visibility !== "private";
  if (container?.kind !== "enum") return container?.kind === "interface";
  // Of an enum's members, only its constants and constructors have no type before the name.
  return name !== container.name && signature.replace(/^(@[\w.]+(\([^)]*\))? )+/, "").startsWith(name);
}

function readImports(node: Node): Import[] {
  const path = childOfType(node, "scoped_identifier") ?? childOfType(node, "identifier");
  if (!path) return [];
  if (childOfType(node, "asterisk")) return [importAt(node, path.text, [importedName("*")])];
  return [
    importAt(node, fieldText(path, "scope") ?? "", [importedName(fieldText(path, "name") ?? path.text)]),
  ];
}
