import type { Node } from "web-tree-sitter";
import { type Export, type Import, type ImportedName, isCallable } from "../../../core/outline.js";
import type { Grammar } from "../../grammar.js";
import { readingWith } from "../matches.js";
import { exportAt, importAt, importedName, unquote } from "../nodes.js";
import { enclosing, hashComment } from "../notations.js";
import { readAssignment, readEnum, readRoutine, readType } from "./definitions.js";

export const julia: Grammar = {
  name: "julia",
  language: "julia",
  extensions: [".jl"],
  parser: "src/outline/languages/julia/parser.wasm.gz",
  queries: ["julia/outline.scm", "julia/uses.scm"],
  copyright: "2018 Max Brunsfeld, GitHub",
  notation: enclosing(hashComment, ({ kind, signature }) => {
    if (isCallable(kind) && !/\bfunction /.test(signature)) return [" ="];
    const isOpen = /\b(?:function|macro|struct|(?:bare)?module) /.test(signature) && !/ end$/.test(signature);
    return isOpen ? ["", "end"] : undefined;
  }),
  rules: {
    // Any name can be reached through its module, and `export` is often in another file.
    isExported: ({ name }) => !name.startsWith("_"),
    readImports,
    readExports: (list): Export[] => list.namedChildren.map((name) => exportAt(name, name.text)),
    // Julia treats a no-break space as a space, but the grammar treats it as a letter.
    mask: (text) => text.replaceAll("\u00a0", " "),
    ownerName: (text) => text,
    refine: readingWith({ routine: readRoutine, assigned: readAssignment, type: readType, enum: readEnum }),
    syntax: {
      word: /[\p{L}_][\p{L}\p{N}_]*(?:!(?!=))?/uy,
      accessor: /\.(?=[\p{L}_@])/uy,
      self: [],
      base: [],
    },
  },
};

function readImports(node: Node): Import[] {
  if (node.type === "call_expression")
    return [importAt(node, unquote(node.lastNamedChild?.firstNamedChild?.text ?? ""), [])];
  return node.namedChildren.flatMap((item) => {
    if (item.isExtra) return [];
    const [module, ...names] = item.namedChildren.filter(({ isExtra }) => !isExtra);
    if (item.type === "selected_import") return importAt(node, module?.text ?? "", names.map(nameOf));
    const { name, alias = name.split(".").at(-1) } = nameOf(item);
    const whole = [importedName("*", alias)];
    return importAt(node, name, node.type === "using_statement" ? [importedName("*"), ...whole] : whole);
  });
}

function nameOf(node: Node): ImportedName {
  if (node.type !== "import_alias") return importedName(node.text);
  return importedName(node.firstNamedChild?.text ?? "", node.lastNamedChild?.text);
}
