import type { Node } from "web-tree-sitter";
import type { CodeSymbol, Import } from "../../../core/outline.js";
import type { Declared, Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import { importOfPath } from "../dotted.js";
import { childOfType, importAt, importedName } from "../nodes.js";
import { mask } from "./mask.js";

const OPEN_TO_OTHER_MODULES = /^(?:public|open|package)$/;

export const swift: Grammar = {
  name: "swift",
  language: "swift",
  extensions: [".swift"],
  parser: "src/outline/languages/swift/parser.wasm.gz",
  queries: ["swift/outline.scm", "swift/uses.scm"],
  copyright: "2021 alex-pinkus",
  notation: braces({ end: "", isListed: () => false }),
  rules: {
    isExported,
    readImports,
    ownerName: (type) => /^[\p{L}_][\p{L}\p{N}_.]*/u.exec(type)?.[0] ?? type,
    mask,
    syntax: {
      // The grammar treats some keywords and implicit parameters as names, so the pattern excludes them.
      word: /`\w{1,200}`|(?<![\p{L}\p{N}_])(?!(?:_|defer|newValue|oldValue)\b)[\p{L}_][\p{L}\p{N}_]*/uy,
      self: ["self", "Self"],
      lead: /(?:[(\s]|@\w+|try\b[?!]?|(?:await|some|any|inout)\b)*/y,
    },
  },
};

function isExported(
  { signature }: CodeSymbol,
  { visibility, container, isOwnerExported }: Declared,
): boolean {
  if (container && container.kind !== "block" && !isOwnerExported) return false;
  if (visibility !== undefined) return OPEN_TO_OTHER_MODULES.test(visibility);
  if (container?.kind === "block") return /\b(?:public|package) extension /.test(container.signature);
  return container?.kind === "interface" || (container?.kind === "enum" && /(?:^| )case /.test(signature));
}

function readImports(node: Node): Import[] {
  const path = childOfType(node, "identifier");
  if (!path) return [];
  // `import struct Geo.Point` imports one name.
  if (path.previousSibling?.type !== "import") return [importOfPath(node, path.text)];
  return [importAt(node, path.text, [importedName("*")])];
}
