import type { Grammar } from "../../grammar.js";
import { maskJsx } from "../javascript/masks.js";
import { tsx } from "../typescript/grammar.js";
import { maskFlow } from "./mask.js";

/**
 * JavaScript with Flow types. This grammar has no extension of its own, and is
 * used as JavaScript's `fallback`.
 */
export const flow: Grammar = {
  ...tsx,
  name: "flow",
  language: "javascript",
  extensions: [],
  parser: "node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm",
  rules: { ...tsx.rules, mask: (text) => maskFlow(maskJsx(text)) },
};
