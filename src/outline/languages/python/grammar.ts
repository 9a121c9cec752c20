import type { Node } from "web-tree-sitter";
import type { CodeSymbol, Export, Import, ImportedName } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import { childOfType, exportAt, fieldText, importAt, importedName } from "../nodes.js";

export const python: Grammar = {
  name: "python",
  language: "python",
  extensions: [".py", ".pyi", ".pyw", ".bzl", "sconstruct", "sconscript"],
  queries: ["python/outline.scm", "python/uses.scm", "python/chunks.scm"],
  copyright: "2016 Max Brunsfeld",
  notation: {
    comment: (text) => `# ${text}`,
    line: ({ signature }, { members }) => {
      if (!/(^| )(def|class) [^\s=]/.test(signature)) return signature;
      return members === "shown" ? `${signature}:` : `${signature}: ...`;
    },
    close: () => undefined,
  },
  rules: {
    isExported,
    readImports,
    readExports,
    syntax: {
      self: ["self", "cls"],
      hoists: true,
      lead: /(?:[(\s"']|await\b|(?:\w+\.)?(?:Annotated|Optional|Type|type|Final|ClassVar)\[)*/y,
    },
  },
};

function isExported({ name, parent }: CodeSymbol, { isOwnerExported, hasExportList }: Declared): boolean {
  if (parent === undefined) return !hasExportList && !name.startsWith("_");
  return isOwnerExported && (!name.startsWith("_") || /^__\w+__$/.test(name));
}

function readImports(node: Node): Import[] {
  const names = node.childrenForFieldName("name").map(nameOf);
  if (node.type === "import_statement") {
    return names.map(({ name, alias }) => importAt(node, name, [importedName("*", alias ?? name)]));
  }
  if (childOfType(node, "wildcard_import")) names.push(importedName("*"));
  return [importAt(node, fieldText(node, "module_name") ?? "__future__", names)];
}

function nameOf(node: Node): ImportedName {
  return importedName(fieldText(node, "name") ?? node.text, fieldText(node, "alias"));
}

/**
 * Reads the names that a statement adds to `__all__`. One string may hold several
 * names, to be split at run time.
 */
function readExports(node: Node): Export[] {
  return node.descendantsOfType("string_content").flatMap((content) => {
    const names = content.text.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? [];
    return names.map((name) => exportAt(content, name));
  });
}
