import type { Node } from "web-tree-sitter";
import { groupBy } from "../../../core/collections.js";
import type { Import } from "../../../core/outline.js";
import { childOfType, fieldText, importAt, importedName, unquote } from "../nodes.js";

/** Expressions for the file's own location, and the relative path that each stands for. */
const FOLDERS = new Map([
  ["__DIR__", "."],
  ["dirname(__FILE__)", "."],
  ["dirname(__DIR__)", ".."],
]);

export function readImports(node: Node): Import[] {
  if (node.type === "namespace_use_declaration") return readUse(node);
  const path = pathOf(node.lastNamedChild);
  return path === undefined ? [] : [importAt(node, path, [importedName("*")])];
}

function readUse(use: Node): Import[] {
  const prefix = childOfType(use, "namespace_name")?.text ?? "";
  const clauses = use.descendantsOfType("namespace_use_clause").map((clause) => {
    const pieces = `${prefix}\\${clause.firstNamedChild?.text ?? ""}`.split("\\").filter(Boolean);
    const name = importedName(pieces.pop() ?? "", fieldText(clause, "alias"));
    return { source: pieces.join("\\"), name };
  });
  return Array.from(
    groupBy(clauses, ({ source }) => source),
    ([source, group]) =>
      importAt(
        use,
        source,
        group.map(({ name }) => name),
      ),
  );
}

/** Returns the path that an expression spells out, unless it is computed. */
function pathOf(argument: Node | null): string | undefined {
  const node = argument?.type === "parenthesized_expression" ? argument.firstNamedChild : argument;
  if (node?.type !== "binary_expression") return contentOf(node);
  const folder = FOLDERS.get(fieldText(node, "left")?.replace(/[\s\\]/g, "") ?? "");
  const rest = contentOf(node.childForFieldName("right"));
  return folder && rest && (folder + rest).replace(/^\.\/(?=\.\.\/)/, "");
}

function contentOf(node: Node | null): string | undefined {
  const isPlain = node?.namedChildCount === 1 && node.firstNamedChild?.type === "string_content";
  return isPlain ? unquote(node.text) : undefined;
}
