import { type CodeSymbol, isCallable } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import type { Setting } from "../../notation.js";
import { readExports, readImports } from "./modules.js";

export const lua: Grammar = {
  name: "lua",
  language: "lua",
  extensions: [".lua"],
  parser: "node_modules/@tree-sitter-grammars/tree-sitter-lua/tree-sitter-lua.wasm",
  queries: ["lua/outline.scm", "lua/uses.scm"],
  copyright: "2021 Munif Tanjim",
  notation: { comment: (text) => `-- ${text}`, line, close: () => "}" },
  rules: {
    isExported,
    readImports,
    readExports,
    ownerName: (text) => (/^[\w.]+$/.test(text) ? text : undefined),
    syntax: {
      word: /[\p{L}_][\p{L}\p{N}_]*/uy,
      accessor: /\.(?!\.)|:/y,
      self: ["self"],
      base: [],
      lead: /[(\s]*/y,
      passing: ["new"],
    },
  },
};

/** Only a table has members inside it. */
function line({ kind, signature }: CodeSymbol, { container, members }: Setting): string {
  const comma = container ? "," : "";
  if (isCallable(kind)) return `${signature} end${comma}`;
  if (members === "none") return signature + comma;
  const head = signature.replace(/ ?(?:\{.*|…)$/, "");
  return members === "shown" ? `${head} {` : `${head} {…}${comma}`;
}

/** Everything that is not `local` is global. The file's `return` exports further names. */
function isExported(_symbol: CodeSymbol, { visibility, container, isOwnerExported }: Declared): boolean {
  return isOwnerExported || (container === undefined && visibility === undefined);
}
