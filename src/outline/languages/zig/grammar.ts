import type { Node } from "web-tree-sitter";
import type { CodeSymbol, Import } from "../../../core/outline.js";
import type { Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import { childOfType, fieldText, importAt, importedName } from "../nodes.js";

const usual = braces({ isListed: isField });

export const zig: Grammar = {
  name: "zig",
  language: "zig",
  extensions: [".zig"],
  parser: "src/outline/languages/zig/parser.wasm.gz",
  queries: ["zig/outline.scm", "zig/uses.scm"],
  copyright: "2024 Amaan Qureshi",
  notation: { ...usual, close: ({ signature }) => (signature.includes(" = ") ? "};" : "}") },
  rules: {
    isExported: (symbol, { visibility, container, isOwnerExported }) =>
      (visibility !== undefined || isField(symbol)) && (!container || isOwnerExported),
    readImports,
    syntax: {
      word: /(?<![@\w])[A-Za-z_]\w*/y,
      // After a space, a dot starts an enum or struct literal.
      accessor: /\.(?![.*?])/y,
      self: ["Self"],
      base: [],
      lead: /(?:[*?!&(\s]|(?:const|try|comptime)\b|[\w.]{1,80}!)*/y,
    },
  },
};

function isField({ kind, signature }: CodeSymbol): boolean {
  return kind === "property" && !/^(?:\w+ )*(?:const|var) /.test(signature);
}

/** Reads `@import("a.zig")` and the constant that holds the module or one of its members. */
function readImports(call: Node): Import[] {
  const [source] = call.descendantsOfType("string_content");
  if (!source) return [];
  const member = call.parent?.type === "field_expression" ? call.parent : undefined;
  const holder = (member ?? call).parent;
  if (holder?.type === "using_namespace_declaration")
    return [importAt(call, source.text, [importedName("*")])];
  const alias = holder?.type === "variable_declaration" ? childOfType(holder, "identifier")?.text : undefined;
  const name = member && fieldText(member, "member");
  const names = alias === undefined && name === undefined ? [] : [importedName(name ?? "*", alias)];
  return [importAt(call, source.text, names)];
}
