import type { CodeSymbol } from "../../core/outline.js";
import type { Notation } from "../notation.js";

/** The text that opens and closes a symbol's members. Indented members need no closing text. */
export type Enclosure = readonly [open: string, close?: string];

/**
 * A notation in which declarations need no terminator. `enclosureOf` returns nothing
 * for a symbol without a body.
 */
export function enclosing(
  comment: Notation["comment"],
  enclosureOf: (symbol: CodeSymbol) => Enclosure | undefined,
): Notation {
  return {
    comment,
    line: (symbol, { members }) => {
      const [open, close] = enclosureOf(symbol) ?? [];
      if (open === undefined) return symbol.signature;
      const head = symbol.signature + open;
      return members === "shown" ? head : `${head} …${close ? ` ${close}` : ""}`;
    },
    close: (symbol) => enclosureOf(symbol)?.[1],
  };
}

export function hashComment(text: string): string {
  return `# ${text}`;
}

/** Among an enum's members, only the values have nothing before their names. */
export function isBareEnumMember(
  { name, kind, signature }: CodeSymbol,
  container: CodeSymbol | undefined,
): boolean {
  return container?.kind === "enum" && kind === "property" && signature.startsWith(name);
}
