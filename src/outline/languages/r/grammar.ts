import type { Node } from "web-tree-sitter";
import { type Import, isCallable } from "../../../core/outline.js";
import type { Grammar } from "../../grammar.js";
import { readingWith } from "../matches.js";
import { fieldText, importAt, importedName, unquote } from "../nodes.js";
import { enclosing, hashComment } from "../notations.js";
import { readAssignment, readRegistration } from "./definitions.js";

export const r: Grammar = {
  name: "r",
  language: "r",
  extensions: [".r", ".rprofile"],
  parser: "src/outline/languages/r/parser.wasm.gz",
  queries: ["r/outline.scm", "r/uses.scm"],
  copyright: "2025 tree-sitter-r authors",
  notation: enclosing(hashComment, ({ kind, signature }) => {
    const isOpen = signature.split("(").length > signature.split(")").length;
    if (isOpen && (kind === "class" || isCallable(kind))) return [kind === "class" ? "," : "", ")"];
    return undefined;
  }),
  rules: {
    isExported: ({ name }) => !name.startsWith("."),
    readImports,
    ownerName: (text) => text,
    refine: readingWith({ assigned: readAssignment, registered: readRegistration }),
    refineWords: (words) => {
      for (const word of words) word.name = unquote(word.name);
    },
    syntax: {
      word: /`[^`\n]{1,80}`|%[^%\s]{1,20}%|(?:\p{L}|\.(?!\d))[\p{L}\p{N}._]*/uy,
      accessor: /[$@]|:::?/y,
      self: ["self", "private", ".self"],
      passing: ["new"],
    },
  },
};

function readImports(call: Node): Import[] {
  const source = call.childForFieldName("arguments")?.childForFieldName("argument");
  const value = source?.childForFieldName("value");
  // `library(dplyr)` names a package, but `source(path)` names a variable.
  const isWritten =
    value?.type === "string" || (value?.type === "identifier" && fieldText(call, "function") !== "source");
  return value && isWritten ? [importAt(call, unquote(value.text), [importedName("*")])] : [];
}
