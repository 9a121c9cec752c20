import type { Node } from "web-tree-sitter";
import type { Import } from "../../../core/outline.js";
import type { Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import { simpleTypeName } from "../dotted.js";
import { fieldText, importAt, importedName, reexports, unquote } from "../nodes.js";
import { isBareEnumMember } from "../notations.js";

export const dart: Grammar = {
  name: "dart",
  language: "dart",
  extensions: [".dart"],
  parser: "src/outline/languages/dart/parser.wasm.gz",
  queries: ["dart/outline.scm", "dart/uses.scm"],
  copyright: "2026 Kasper Overgård Nielsen",
  notation: braces({
    isListed: isBareEnumMember,
    isWhole: ({ signature }) => signature.includes(" = "),
  }),
  rules: {
    isExported: ({ name }, { container, isOwnerExported }) =>
      !name.startsWith("_") && (!container || container.kind === "block" || isOwnerExported),
    readImports,
    readExports: (node) => readImports(node).flatMap(reexports),
    ownerName: simpleTypeName,
    syntax: {
      // A name cannot start with `$`, which starts an interpolation in a string.
      word: /[A-Za-z_][\w$]*/y,
      accessor: /\.\.?(?!\.)/y,
      lead: /(?:[(\s]|(?:new|const|await)\b|Future(?:Or)?<)*/y,
    },
  },
};

/**
 * A `part of` directive is recorded as an import without names. Everything that its library sees is in scope.
 */
function readImports(node: Node): Import[] {
  const sources = node.descendantsOfType("uri").map(({ text }) => unquote(text));
  if (node.type === "part_of_directive") return sources.map((source) => importAt(node, source, []));
  const alias = fieldText(node, "alias");
  const shown = node
    .descendantsOfType("combinator")
    .flatMap((list) => (list.firstChild?.type === "show" ? list.descendantsOfType("identifier") : []))
    .map(({ text }) => importedName(text));
  const names = alias === undefined && shown.length > 0 ? shown : [importedName("*", alias)];
  return sources.map((source) => importAt(node, source, names));
}
