import type { Grammar } from "../../grammar.js";
import { javascript } from "../javascript/grammar.js";
import { maskJsx, maskTypeScript } from "../javascript/masks.js";
import { addInlineTemplates } from "../template/inline.js";

export const typescript: Grammar = {
  name: "typescript",
  language: "typescript",
  extensions: [".ts", ".mts", ".cts"],
  queries: [
    "javascript/shared.scm",
    "javascript/uses.scm",
    "typescript/outline.scm",
    "typescript/uses.scm",
    "javascript/chunks.scm",
  ],
  notation: javascript.notation,
  copyright: "2017 Max Brunsfeld",
  rules: { ...javascript.rules, mask: maskTypeScript, addTemplates: addInlineTemplates },
};

/** TSX needs its own parser, because `<T>value` is a cast in TypeScript and a tag in TSX. */
export const tsx: Grammar = {
  ...typescript,
  name: "tsx",
  extensions: [".tsx"],
  queries: [...typescript.queries, "javascript/jsx.scm", "javascript/jsx-chunks.scm"],
  rules: { ...typescript.rules, mask: (text) => maskTypeScript(maskJsx(text)) },
};
