import type { CodeSymbol } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import { readNamespaces } from "../namespaces.js";
import { addDocTypes } from "./doc-types.js";
import { addImpliedTypes } from "./implied-types.js";
import { readImports } from "./imports.js";

export const php: Grammar = {
  name: "php",
  language: "php",
  extensions: [".php", ".phtml"],
  queries: ["php/outline.scm", "php/uses.scm"],
  copyright: "2017 Josh Vera, GitHub; 2019 Max Brunsfeld, Amaan Qureshi, Christian Frøystad, Caleb White",
  notation: braces({ isListed: () => false }),
  rules: {
    isExported,
    readImports,
    readNamespaces,
    refineWords(words, captures, text): void {
      addImpliedTypes(words, captures, text);
      addDocTypes(words, captures, text);
    },
    syntax: {
      // A variable keeps its `$`, so that it shadows no function or class. A qualified name is one word.
      word: /[$\\]?[\p{L}_][\p{L}\p{N}_\\]*/uy,
      accessor: /->(?!\$)|::\$?/y,
      self: ["$this", "self", "static"],
      base: ["parent"],
      lead: /(?:[(\s?]|(?:new|clone)\b)*/y,
      hoists: true,
    },
  },
};

function isExported(_symbol: CodeSymbol, { visibility }: Declared): boolean {
  return visibility?.toLowerCase() !== "private";
}
