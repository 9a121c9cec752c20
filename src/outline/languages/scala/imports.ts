import type { Node } from "web-tree-sitter";
import type { Import, ImportedName } from "../../../core/outline.js";
import { fieldText, importAt, importedName } from "../nodes.js";

/** Reads an `import` or `export` clause, which can hold several paths with commas between them. */
export function readImports(node: Node): Import[] {
  const paths: Node[][] = [[]];
  for (const child of node.children) {
    if (child.type === ",") paths.push([]);
    else if (child.isNamed && !child.isExtra) paths.at(-1)?.push(child);
  }
  return paths.flatMap((segments) => {
    const last = segments.pop();
    if (!last) return [];
    const selectors = last.type === "namespace_selectors" ? last.namedChildren : [last];
    const names = selectors.flatMap(namesOf);
    // `given` and `*` both import all names.
    const firstWildcard = names.findIndex(({ name }) => name === "*");
    const distinct = names.filter(({ name }, index) => name !== "*" || index === firstWildcard);
    return [importAt(node, segments.map(({ text }) => text).join("."), distinct)];
  });
}

function namesOf(selector: Node): ImportedName[] {
  if (selector.isExtra) return [];
  if (selector.type.endsWith("renamed_identifier")) {
    const alias = fieldText(selector, "alias");
    // A name that is renamed to `_` is excluded.
    return alias === "_" ? [] : [importedName(fieldText(selector, "name") ?? "", alias)];
  }
  // Anything else is a wildcard, or the type of the givens to import.
  return [importedName(/^(?:operator_)?identifier$/.test(selector.type) ? selector.text : "*")];
}
