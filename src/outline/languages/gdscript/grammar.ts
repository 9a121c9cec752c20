import type { Node, QueryMatch } from "web-tree-sitter";
import { type Import, isCallable } from "../../../core/outline.js";
import type { Grammar } from "../../grammar.js";
import { matchOf, readingWith } from "../matches.js";
import { fieldText, importAt, importedName, unquote } from "../nodes.js";
import { enclosing, hashComment } from "../notations.js";

export const gdscript: Grammar = {
  name: "gdscript",
  language: "gdscript",
  extensions: [".gd"],
  parser: "src/outline/languages/gdscript/parser.wasm.gz",
  queries: ["gdscript/outline.scm", "gdscript/uses.scm"],
  copyright: "2016 Max Brunsfeld",
  notation: enclosing(hashComment, ({ kind, signature }) => {
    if (kind === "enum" || kind === "block") return [" {", "}"];
    const hasBody = isCallable(kind) ? /\bfunc /.test(signature) : /\bclass /.test(signature);
    return hasBody ? [":"] : undefined;
  }),
  rules: {
    isExported: ({ name }) => !name.startsWith("_"),
    readImports,
    refine: readingWith({ "class.name": readNamedClass }),
    syntax: { word: /[\p{L}_][\p{L}\p{N}_]*/uy, self: ["self"], passing: ["new"] },
  },
};

/** `class_name` names the whole file's class. */
function readNamedClass(node: Node): QueryMatch[] {
  const last = node.parent?.lastNamedChild;
  const { nextNamedSibling: next, previousNamedSibling: previous } = node;
  const first = previous?.type === "extends_statement" ? previous : undefined;
  const body = next?.type === "extends_statement" ? next.nextNamedSibling : next;
  return [matchOf({ "definition.class": node, first, last, body })];
}

/**
 * Reads `preload("…")` with the name it is assigned to, or a script's `extends`, which
 * brings all members into scope.
 */
function readImports(node: Node): Import[] {
  if (node.type !== "call")
    return [importAt(node, unquote(node.nextNamedSibling?.text ?? ""), [importedName("*")])];
  const [source] = node.descendantsOfType("string");
  const alias = node.parent?.type.endsWith("_statement") ? fieldText(node.parent, "name") : undefined;
  return source ? [importAt(node, unquote(source.text), alias ? [importedName("*", alias)] : [])] : [];
}
