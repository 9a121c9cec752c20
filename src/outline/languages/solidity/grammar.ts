import type { Node } from "web-tree-sitter";
import type { CodeSymbol, Import, ImportedName } from "../../../core/outline.js";
import type { Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import { fieldText, importAt, importedName, unquote } from "../nodes.js";

export const solidity: Grammar = {
  name: "solidity",
  language: "solidity",
  extensions: [".sol"],
  parser: "src/outline/languages/solidity/parser.wasm.gz",
  queries: ["solidity/outline.scm", "solidity/uses.scm"],
  copyright: "2020 Joran Honig",
  notation: braces(),
  rules: { isExported, readImports },
};

/** Derived contracts and the users of a library can reach `internal` members. */
function isExported({ signature }: CodeSymbol): boolean {
  return !/\bprivate\b/.test(signature);
}

function readImports(node: Node): Import[] {
  const names: ImportedName[] = [];
  let alias: string | undefined;
  for (const [index, { text }] of node.children.entries()) {
    const field = node.fieldNameForChild(index);
    if (field === "import_name") names.push(importedName(text));
    if (field !== "alias") continue;
    const last = names.pop();
    if (last) names.push(importedName(last.name, text));
    else alias = text;
  }
  const source = unquote(fieldText(node, "source") ?? "");
  return [importAt(node, source, names.length > 0 ? names : [importedName("*", alias)])];
}
