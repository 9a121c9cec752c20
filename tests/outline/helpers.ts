import { qualifiedName } from "../../src/core/outline.js";
import { grammarOf } from "../../src/outline/languages.js";
import { outlineText } from "../../src/outline/outliner.js";

/** Outlines a fixture, without the line break after its opening quote and without its indentation. */
export async function outline(path, fixture, deadlineMs = 100_000) {
  const indent = /^\n( *)/.exec(fixture);
  const text = indent ? fixture.replaceAll(indent[0], "\n").slice(1) : fixture;
  const result = await outlineText(text, grammarOf(path), deadlineMs);
  const { symbols } = result;
  const depthOf = ({ container }) => (container === undefined ? 0 : 1 + depthOf(symbols[container]));
  return {
    ...result,
    /** One line for each symbol, indented under its container. */
    map: symbols.map((s) => `${"  ".repeat(depthOf(s))}${s.kind} ${qualifiedName(s)}: ${s.signature}`),
    names: symbols.map(qualifiedName),
    exported: symbols.filter((symbol) => symbol.exported).map(qualifiedName),
    imported: result.imports.map(({ source, names }) =>
      [source, ...names.map(({ name, alias }) => (alias ? `${name} as ${alias}` : name))].join(", "),
    ),
    symbol: (name) => symbols.find((symbol) => qualifiedName(symbol) === name),
  };
}

export function repeat(count, line) {
  return Array.from({ length: count }, (_, index) => line(index)).join("");
}
