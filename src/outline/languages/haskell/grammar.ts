import type { Grammar } from "../../grammar.js";
import { readingWith } from "../matches.js";
import { enclosing } from "../notations.js";
import { readDeclarations } from "./declarations.js";
import { readExports, readImports } from "./modules.js";

export const haskell: Grammar = {
  name: "haskell",
  language: "haskell",
  extensions: [".hs"],
  parser: "src/outline/languages/haskell/parser.wasm.gz",
  queries: ["haskell/outline.scm", "haskell/uses.scm"],
  copyright: "2014 Max Brunsfeld",
  notation: enclosing(
    (text) => `-- ${text}`,
    ({ kind, signature }) => {
      if (kind === "class") return signature.endsWith(" where") ? [""] : [" ="];
      return kind === "interface" || kind === "block" ? [" where"] : undefined;
    },
  ),
  rules: {
    isExported: (_symbol, { container, isOwnerExported, hasExportList }) =>
      container ? container.kind === "block" || isOwnerExported : !hasExportList,
    readImports,
    readExports,
    ownerName: (text) => /\p{Lu}[\p{L}\p{N}_']*(?![\p{L}\p{N}_'.])/u.exec(text)?.[0],
    refine: readingWith({ declarations: readDeclarations }),
    syntax: {
      // A qualifier of several parts is one word, as it is in its import.
      word: /\p{Lu}[\w']*(?:\.\p{Lu}[\w']*)*(?=\.[\p{L}_])|[\p{L}_][\p{L}\p{N}_']*/uy,
      // A dot is an accessor only after a module name. Any other dot composes functions.
      accessor: /(?<=\b\p{Lu}[\w']{0,80})\.(?=[\p{L}_])/uy,
      self: [],
      base: [],
      hoists: true,
    },
  },
};
