import type { Node, QueryMatch } from "web-tree-sitter";
import type { Import } from "../../../core/outline.js";
import type { Grammar } from "../../grammar.js";
import { braces } from "../../notation.js";
import { importOfPath } from "../dotted.js";
import { matchOf, readingWith } from "../matches.js";
import { fieldText, importAt, importedName } from "../nodes.js";
import { isBareEnumMember } from "../notations.js";
import { mask } from "./mask.js";

export const groovy: Grammar = {
  name: "groovy",
  language: "groovy",
  extensions: [".groovy", ".gradle", ".gvy", "jenkinsfile"],
  parser: "src/outline/languages/groovy/parser.wasm.gz",
  queries: ["groovy/outline.scm", "groovy/uses.scm"],
  copyright: "2026 Elijah Zupancic",
  notation: braces({ end: "", isListed: isBareEnumMember }),
  rules: {
    isExported: ({ signature }, { container, isOwnerExported }) =>
      !/^[^(=]*\bprivate /.test(signature.replace(/^(?:@[\w.]+(?:\([^()]*\))? )+/, "")) &&
      (!container || isOwnerExported),
    readImports,
    mask,
    refine: readingWith({ task: readTask }),
    // A name cannot start with `$`, which starts an interpolation in a string.
    syntax: { word: /[\p{L}_][\p{L}\p{N}_$]*/uy, accessor: /\*?\.[&@]?(?!\.)|::/y },
  },
};

function readImports(node: Node): Import[] {
  const path = fieldText(node, "name") ?? "";
  if (/\*;?$/.test(node.text)) return [importAt(node, path, [importedName("*")])];
  return [importOfPath(node, path, fieldText(node, "alias"))];
}

/** Reads Gradle's `task jar(type: Jar) {…}` and `tasks.register("jar") {…}`, which the grammar splits into statements. */
function readTask(start: Node): QueryMatch[] {
  const head = start.text === "task" ? start.nextNamedSibling : start;
  if (!head || head.startPosition.row !== start.startPosition.row) return [];
  const [name] = head.descendantsOfType(head === start ? "string_literal" : ["identifier", "string_literal"]);
  const next = head.nextNamedSibling;
  const isBodyNext =
    next?.firstNamedChild?.type === "closure" && next.startPosition.row === head.endPosition.row;
  const last = isBodyNext ? next : head;
  const [body] = last.descendantsOfType("closure");
  return name ? [matchOf({ "definition.function": start, name, last, body })] : [];
}
