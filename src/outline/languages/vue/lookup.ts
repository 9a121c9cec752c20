import { type Outline, qualifiedName } from "../../../core/outline.js";
import { BARE } from "../../../core/uses.js";
import type { Lines } from "../../../text/lines.js";
import { closingBracket } from "../template/engine.js";
import type { Lookup } from "../template/mentions.js";

/** The symbols whose members the template of an Options API component can name. */
const OWNERS = ["default.setup", "default"];

/**
 * A watcher is named after what it watches. Giving it a separate owner keeps uses of
 * that name from resolving to it.
 */
export function setWatchersApart({ symbols }: Outline, source: string, lines: Lines): void {
  const watch = /\bwatch: ?\{/.exec(source);
  if (!watch) return;
  const end = closingBracket(source, watch.index + watch[0].length, source.length);
  for (const symbol of symbols) {
    const start = lines.offsetOf(symbol.line) + symbol.column - 1;
    if (symbol.parent === "default" && watch.index < start && start < end) symbol.parent = "default.watch";
  }
}

/** Returns the names that a script declares or imports. */
export function declaredIn({ symbols, imports }: Outline): Set<string> {
  return new Set([
    ...symbols.map(qualifiedName),
    ...imports.flatMap(({ names }) => names.map(({ name, alias }) => alias ?? name)),
  ]);
}

/**
 * Builds the lookup of a template's names in its script. `hasMore` means that
 * another file adds to the script.
 */
export function lookupIn(outline: Outline, source: string, hasMore: boolean): Lookup {
  const declared = declaredIn(outline);
  for (const [name, receiver] of outline.uses?.terms ?? []) if (receiver === BARE) declared.add(name);
  const words = new Set(source.match(/[\w$]+/g));
  return (name) => {
    const memberOf = OWNERS.find((owner) => declared.has(`${owner}.${name}`));
    if (memberOf) return { memberOf };
    if (declared.has(name)) return "bare";
    // Props and data are not symbols, and must not be mistaken for auto-imports.
    if (words.has(name)) return "local";
    return hasMore || words.has("mixins") ? { memberOf: undefined } : "bare";
  };
}
