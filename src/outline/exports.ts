import type { Node } from "web-tree-sitter";
import type { Export } from "../core/outline.js";
import type { LanguageRules } from "./grammar.js";
import type { FoundSymbol } from "./symbols.js";

/** Sets `exported` on each symbol, and returns the names that other files can import from this one. */
export function settleExports(
  found: readonly FoundSymbol[],
  exportLists: readonly Node[],
  rules: LanguageRules,
): Export[] {
  const exports = exportLists.flatMap((node) => rules.readExports?.(node) ?? []);
  const listed = listedNames(exports);
  const hasExportList = exportLists.length > 0;
  // A member that is defined outside its type, as in `Cart.prototype.add = …`, is exported if the type is.
  const exportedNames = new Set(listed);

  for (const { symbol, visibility } of found) {
    const { name, kind, parent, line } = symbol;
    const container = found[symbol.container ?? -1]?.symbol;
    if (kind === "block") continue;
    // A block has no visibility of its own, so its members follow the block's container.
    const owner = container?.kind === "block" ? found[container.container ?? -1]?.symbol : container;
    const isOwnerExported =
      owner && owner.kind !== "block" ? owner.exported : exportedNames.has(parent ?? "");
    const isDeclared = rules.isExported(symbol, { visibility, container, isOwnerExported, hasExportList });
    symbol.exported = isDeclared || (parent === undefined && listed.has(name));
    if (symbol.exported && container?.kind === "block") container.exported = true;
    if (isDeclared && parent === undefined) {
      exportedNames.add(name);
      exports.push({ name, line });
    }
  }
  return firstOfEach(exports.sort((a, b) => a.line - b.line));
}

/** The names of the file's own symbols among these exports. */
export function listedNames(exports: readonly Export[]): Set<string> {
  const names = new Set<string>();
  for (const { name, local, source } of exports) if (!source) names.add(local ?? name);
  return names;
}

/** Overloads and conditional definitions export one name several times. */
function firstOfEach(exports: readonly Export[]): Export[] {
  const seen = new Set<string>();
  return exports.filter(({ name, source = "" }) => {
    const key = `${name}\n${source}`;
    return !seen.has(key) && seen.add(key);
  });
}
