import type { Node } from "web-tree-sitter";
import type { Import } from "../../../core/outline.js";
import type { Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import { fieldText, importAt, importedName, unquote } from "../nodes.js";

export const go: Grammar = {
  name: "go",
  language: "go",
  extensions: [".go"],
  queries: ["go/outline.scm", "go/uses.scm", "go/chunks.scm"],
  copyright: "2014 Max Brunsfeld",
  notation: braces({ end: "", isWhole: ({ signature }) => signature.endsWith("}") }),
  rules: {
    isExported: ({ name }) => /^\p{Lu}/u.test(name),
    readImports,
    // The grammar lacks generic aliases, but reads one as a type definition once its `=` is removed.
    mask: (text) => text.replace(/^(type \w+\[[^\n=]*\] )=/gm, "$1 "),
    syntax: {
      self: [],
      base: [],
      lead: /(?:[*&(\s]|\[[^\]\n]*\]|<-|\.\.\.|(?:map|chan)\b|(?:new|make)\()*/y,
    },
    ownerName: (receiver) => /[\p{L}_][\p{L}\p{N}_]*/u.exec(receiver)?.[0],
  },
};

function readImports(node: Node): Import[] {
  const source = unquote(fieldText(node, "path") ?? "");
  // By convention a package is named after its folder, without a major version.
  const alias =
    fieldText(node, "name") ??
    source
      .replace(/[/.]v\d+$/, "")
      .split("/")
      .at(-1);
  return [
    importAt(node, source, alias === "_" ? [] : [importedName("*", alias === "." ? undefined : alias)]),
  ];
}
