import { qualifiedName } from "../../src/core/outline.js";
import { BARE, BASE, SELF, UNKNOWN, unpackSites } from "../../src/core/uses.js";
import { grammarOf } from "../../src/outline/languages.js";
import { outlineText } from "../../src/outline/outliner.js";
import { Skeleton } from "../../src/pack/skeleton.js";

/** Outlines a fixture, without the line break after its opening quote and without its indentation. */
export async function outline(path, fixture, deadlineMs = 100_000) {
  const indent = /^\n( *)/.exec(fixture);
  const text = indent ? fixture.replaceAll(indent[0], "\n").slice(1) : fixture;
  const result = await outlineText(text, grammarOf(path), deadlineMs);
  const { symbols } = result;
  const depthOf = ({ container }) => (container === undefined ? 0 : 1 + depthOf(symbols[container]));
  const spell = (term) => {
    if (term < 0) return { [UNKNOWN]: "?", [SELF]: "this", [BASE]: "super" }[term];
    const [name, receiver] = result.uses.terms[term];
    return receiver === BARE ? name : [spell(receiver), name].filter(Boolean).join(".");
  };
  return {
    ...result,
    /** One line for each symbol, indented under its container. */
    map: symbols.map((s) => `${"  ".repeat(depthOf(s))}${s.kind} ${qualifiedName(s)}: ${s.signature}`),
    names: symbols.map(qualifiedName),
    exported: symbols.filter((symbol) => symbol.exported).map(qualifiedName),
    imported: result.imports.map(({ source, names }) =>
      [source, ...names.map(({ name, alias }) => (alias ? `${name} as ${alias}` : name))].join(", "),
    ),
    /** What the code mentions, such as `call Cart.add`. `?` is a value of unknown type. */
    get mentions() {
      return unpackSites(result.uses?.sites ?? []).map(({ term, role }) => `${role} ${spell(term)}`);
    },
    /** The code map's text. */
    text: new Skeleton({ path }, result).write(symbols, 0),
    symbol: (name) => symbols.find((symbol) => qualifiedName(symbol) === name),
  };
}

export function repeat(count, line) {
  return Array.from({ length: count }, (_, index) => line(index)).join("");
}
