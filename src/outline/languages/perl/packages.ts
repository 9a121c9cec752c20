import type { Node, QueryMatch } from "web-tree-sitter";
import type { Import } from "../../../core/outline.js";
import { matchOf } from "../matches.js";
import { childOfType, fieldText, importAt, importedName } from "../nodes.js";

const INHERITS = /^(?:parent|base)$/;

/** A package without a block extends to the next package, or to the end of the enclosing file or block. */
export function readPackages(parent: Node): QueryMatch[] {
  const matches: QueryMatch[] = [];
  const statements = parent.namedChildren.filter(
    ({ type }) => !/^(?:pod|comment|eof_marker|data_section)$/.test(type),
  );
  let last = statements.at(-1);
  for (let index = statements.length - 1; index >= 0; index--) {
    const node = statements[index] as Node;
    if (!/^(?:package|class|role)_statement$/.test(node.type)) continue;
    const [name, block] = [node.childForFieldName("name"), childOfType(node, "block")];
    const extent = block ? { body: block } : { body: node.lastChild, last };
    const parts = { "definition.module": node, name, "name.path": name, literal: name, ...extent };
    // A package's name is absolute, wherever the package is declared.
    if (name) matches.push(matchOf(parts, `::${name.text}`));
    if (!block) last = statements[index - 1];
  }
  return matches;
}

/** Reads `use constant A => 1` or `use constant { A => 1, B => 2 }`. */
export function readConstants(statement: Node): QueryMatch[] {
  const hash = childOfType(statement, "anonymous_hash_expression");
  const items = childOfType(hash ?? statement, "list_expression")?.namedChildren.filter(
    (each) => !each.isExtra,
  );
  const [first] = items ?? [];
  if (!hash)
    return first ? [matchOf({ "definition.variable": statement, name: first, value: items?.[1] })] : [];
  return (items ?? []).flatMap((name, index) =>
    index % 2 === 0 ? matchOf({ "definition.variable": name, name, last: items?.[index + 1] }) : [],
  );
}

/** Reads Moose's and Moo's `has name => (…)`. */
export function readAttributes(call: Node): QueryMatch[] {
  const list = call.childForFieldName("arguments");
  const name = list?.type === "list_expression" ? list.firstNamedChild : list;
  if (!name || !/^(?:autoquoted_bareword|\w*string_literal)$/.test(name.type)) return [];
  return [matchOf({ "definition.property": call, name, value: name.nextNamedSibling })];
}

/** A parent class is imported as `SUPER`, which is what code calls it. */
export function readImports(node: Node): Import[] {
  const words = node.descendantsOfType("string_content").flatMap(({ text }) => text.match(/\S+/g) ?? []);
  const module = fieldText(node, "module") ?? fieldText(node, "function");
  if (module === undefined) {
    const source = childOfType(node, "bareword")?.text ?? (words.length === 1 ? words[0] : undefined);
    return source === undefined || source.includes("$") ? [] : [importAt(node, source, [])];
  }
  if (INHERITS.test(module) || node.type !== "use_statement")
    return words
      .filter((word) => /^[\w:]+$/.test(word))
      .map((word) => importAt(node, word, [importedName("*", "SUPER")]));
  // By convention, only pragmas are in lower case.
  if (/^[a-z\d]+$/.test(module)) return [];
  const names = words.filter((word) => /^\w+$/.test(word));
  const isAll = names.length === 0 || names.length < words.length;
  return [
    importAt(
      node,
      module,
      [...names, ...(isAll ? ["*"] : [])].map((name) => importedName(name)),
    ),
  ];
}
