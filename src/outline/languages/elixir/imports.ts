import type { Node } from "web-tree-sitter";
import type { Import } from "../../../core/outline.js";
import { importOfPath } from "../dotted.js";
import { childOfType, fieldText, importAt, importedName } from "../nodes.js";

/** Reads the first argument of `alias`, `import`, `use` or `require`. */
export function readImports(target: Node): Import[] {
  const call = target.parent?.parent;
  const directive = call && fieldText(call, "target");
  const options = pairsOf(target.nextNamedSibling);
  const alias = directive === "use" ? undefined : options.get("as")?.text;
  const only = directive === "import" ? options.get("only") : undefined;
  const chosen = only?.type === "list" ? [...pairsOf(childOfType(only, "keywords")).keys()] : ["*"];

  return modulesOf(target).map((path) => {
    if (directive === "alias" || alias !== undefined) return importOfPath(target, path, alias);
    return importAt(target, path, directive === "require" ? [] : chosen.map((name) => importedName(name)));
  });
}

/** Expands `A.{B, C}` into two modules. */
function modulesOf(target: Node): string[] {
  const group = target.childForFieldName("right");
  if (group?.type !== "tuple") return [target.text];
  const prefix = fieldText(target, "left");
  return group.namedChildren.filter(({ type }) => type === "alias").map(({ text }) => `${prefix}.${text}`);
}

function pairsOf(keywords: Node | null | undefined): Map<string, Node | null> {
  const pairs = keywords?.namedChildren.filter(({ type }) => type === "pair") ?? [];
  return new Map(
    pairs.map((pair) => [fieldText(pair, "key")?.trim().slice(0, -1) ?? "", pair.childForFieldName("value")]),
  );
}
