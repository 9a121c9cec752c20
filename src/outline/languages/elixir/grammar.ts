import type { CodeSymbol } from "../../../core/outline.js";
import type { Grammar } from "../../grammar.js";
import type { Setting } from "../../notation.js";
import { exportAt } from "../nodes.js";
import { readImports } from "./imports.js";

export const elixir: Grammar = {
  name: "elixir",
  language: "elixir",
  extensions: [".ex", ".exs"],
  parser: "node_modules/tree-sitter-elixir/tree-sitter-elixir.wasm",
  licence: "node_modules/tree-sitter-elixir/LICENSE",
  queries: ["elixir/outline.scm", "elixir/uses.scm"],
  copyright: "2021 The Elixir Team; 2018-2021 Max Brunsfeld",
  notation: { comment: (text) => `# ${text}`, line, close: () => "end" },
  rules: {
    isExported: (_symbol, { visibility }) => visibility === undefined,
    readImports,
    // The outline lists `A.B` as a member `B` of `A`, but other files know it by its full name.
    readExports: (name) => [exportAt(name, name.text)],
    ownerName: (text) => (text.startsWith("__MODULE__") ? undefined : text),
    syntax: {
      word: /[\p{L}_][\p{L}\p{N}_]*(?:[?!](?!=))?/uy,
      self: ["__MODULE__"],
      base: [],
    },
  },
};

/** Matches a `@spec` so long that the signature kept only its name. */
const EMPTY_SPEC = /@spec [\w?!]+\(…\) /g;
/** Matches the space between an attribute and the next statement. */
const JOINT = / (?=(?:def(?:p|macrop?|guardp?|delegate)?|@spec|@impl|@deprecated|@callback) )/g;

/** Functions need no ending, because a function's head is valid without a body. */
function line({ kind, signature }: CodeSymbol, { members }: Setting): string {
  const code = signature.replace(EMPTY_SPEC, "").replace(JOINT, "; ");
  if (kind !== "module" && kind !== "interface" && kind !== "block") return code;
  return code + { shown: " do", hidden: " do … end", none: " do end" }[members];
}
