import { countLeading } from "../../../core/collections.js";
import type { Chunk, LineRange, Outline } from "../../../core/outline.js";
import { Lines } from "../../../text/lines.js";
import { CELL, KERNEL, renderNotebook } from "../../../text/notebook.js";
import { chunkCode } from "../../code-chunks.js";
import type { OutlineAs, Reader } from "../../grammar.js";
import { python } from "../python/grammar.js";

/** A notebook counts as Python, because it is rendered as Python source. */
export const notebook: Reader = {
  name: "notebook",
  language: "python",
  extensions: [".ipynb"],
  notation: python.notation,
  render: renderNotebook,
  read: readNotebook,
};

interface Cell extends LineRange {
  isCode: boolean;
}

const MARKER = new RegExp(String.raw`(?<![^\n])${CELL}(?: \[(?:markdown|raw)\])?\n`, "g");
/** A cell magic hands its cell to another language, except for the magics listed here. */
const FOREIGN_CELL = /^\s*%%(?!(?:time|timeit|capture|prun|debug)\b)/;
/**
 * Matches `%magic`, `!command` or `name?` with its continuation lines, also after an
 * assignment such as `files = `.
 */
const MAGIC =
  /^([ \t]*(?:\w[\w, ]{0,80}= ?)?)((?:%%?[a-z]|!(?!=)|\?)(?:[^\n]*[\\,(]\n)*[^\n]*|[\w.*]+\?\??$)/gm;

async function readNotebook(text: string, outlineAs: OutlineAs): Promise<Outline> {
  const lines = new Lines(text);
  const starts = Array.from(text.matchAll(MARKER), ({ 0: marker, index }) => ({
    startLine: lines.lineAt(index),
    isCode: marker.trimEnd() === CELL,
  }));
  const cells = starts.map(
    (start, index): Cell => ({ ...start, endLine: (starts[index + 1]?.startLine ?? lines.count + 1) - 1 }),
  );
  const code = text.startsWith(KERNEL) ? "" : onlyPython(lines, cells);
  const outline = await outlineAs(code, python.name);

  const cellAt = (line: number): number => countLeading(cells, ({ endLine }) => endLine < line);
  const isProse = ({ startLine, endLine }: LineRange): boolean =>
    !cells.slice(cellAt(startLine), cellAt(endLine) + 1).some(({ isCode }) => isCode);
  // A cell's marker stays with a definition that follows it.
  const markers = new Set(cells.map(({ startLine }) => startLine));
  const symbols = outline.symbols.map((symbol) => {
    const above = (symbol.docLine ?? symbol.line) - 1;
    return markers.has(above) ? { ...symbol, docLine: above } : symbol;
  });
  outline.chunks = chunkCode(lines, symbols, { sections: [...markers] }).map(
    (chunk): Chunk => (isProse(chunk) ? { ...chunk, type: "doc" } : chunk),
  );
  return outline;
}

/**
 * Returns only the cells' code, on its original lines. Markers and prose would be
 * mistaken for symbols' comments.
 */
function onlyPython(lines: Lines, cells: readonly Cell[]): string {
  const parts = cells.map(({ startLine, endLine, isCode }) => {
    const source = lines.slice({ startLine: startLine + 1, endLine });
    return `\n${isCode && !FOREIGN_CELL.test(source) ? source.replace(MAGIC, hideMagic) : lineBreaksOf(source)}`;
  });
  return "\n".repeat((cells[0]?.startLine ?? 1) - 1) + parts.join("");
}

/** Replaces a magic with an expression, since it may be the only statement in a block. */
function hideMagic(whole: string, before: string, magic: string): string {
  // A line of a long string can start with `%s`.
  return /"""|'''/.test(magic) ? whole : `${before}...${lineBreaksOf(magic)}`;
}

function lineBreaksOf(text: string): string {
  return text.replace(/[^\n]+/g, "");
}
