import type { Chunk, CodeSymbol, LineRange, Outline } from "../../../core/outline.js";
import { Lines, shorten } from "../../../text/lines.js";
import { addVerbatim, layoutBreaks, SECTION } from "../../breaks.js";
import { chunkLines } from "../../chunks.js";
import { MAX_NAME } from "../../definitions.js";
import type { Reader } from "../../grammar.js";
import { symbolAt } from "../../read-symbol.js";
import { usesOf } from "../../uses/mentions.js";
import { type Heading, readBlocks } from "./blocks.js";
import { withModules } from "./mdx.js";
import { readReferences } from "./references.js";

export const markdown: Reader = {
  name: "markdown",
  language: "markdown",
  extensions: [".md", ".markdown"],
  notation: {
    comment: (text) => `<!-- ${text} -->`,
    line: ({ signature }) => signature,
    close: () => undefined,
  },
  read: async (text) => readMarkdown(new Lines(text)),
};

export const mdx: Reader = {
  ...markdown,
  name: "mdx",
  extensions: [".mdx"],
  read(text, outlineAs): Promise<Outline> {
    const lines = new Lines(text);
    return withModules(readMarkdown(lines), lines, outlineAs);
  },
};

function readMarkdown(lines: Lines): Outline {
  const { headings, prose, verbatim } = readBlocks(lines);
  const { imports, mentions } = readReferences(lines, prose);
  return { ...outlineOfDocument(lines, headings, verbatim), imports, uses: usesOf(mentions) };
}

/** Each heading is a symbol, and starts a chunk. */
export function outlineOfDocument(
  lines: Lines,
  headings: readonly Heading[],
  verbatim: readonly LineRange[],
): Outline {
  const symbols = sectionsOf(lines, headings);
  const breaks = layoutBreaks(lines);
  addVerbatim(breaks, verbatim);
  for (const { line } of symbols) breaks[line] = SECTION;
  const chunks = chunkLines(lines, breaks).map((range): Chunk => ({ ...range, type: "doc" }));
  return { symbols, imports: [], exports: [], chunks };
}

/** A section runs up to the next heading of its own level or a higher one. */
function sectionsOf(lines: Lines, all: readonly Heading[]): CodeSymbol[] {
  const headings = all.filter(({ title }) => title !== "");
  const ends = new Map<number, number>();
  const open: { index: number; level: number }[] = [];
  const containers = headings.map(({ line, level }, index) => {
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      ends.set(last.index, lines.offsetOf(line));
      open.pop();
    }
    open.push({ index, level });
    return open.at(-2)?.index;
  });
  return headings.map(({ line, level, title }, index) => {
    const span = { start: lines.offsetOf(line), end: ends.get(index) ?? lines.text.length };
    // An underlined heading is written with `#` too, so that its level shows on one line.
    const signature = `${"#".repeat(level)} ${title}`;
    const symbol = symbolAt(lines, span, {
      name: nameOf(title),
      kind: "heading",
      signature,
      exported: false,
    });
    if (containers[index] !== undefined) symbol.container = containers[index];
    return symbol;
  });
}

/**
 * Returns the title as plain text, without badges, link targets, tags, anchors or
 * the marks for code and bold.
 */
function nameOf(title: string): string {
  const source = shorten(title, 5 * MAX_NAME).replace(/\s+/g, " ");
  const name = source
    .replace(/!\[[^[\]]*\](?:\([^()]*\)|\[[^[\]]*\])/g, "")
    .replace(/\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])/g, "$1")
    .replace(/`([^`]*)`|<\/?[a-z!][^<>]*>|\{#[^{}]*\}|\*\*/g, "$1")
    .replace(/ +/g, " ");
  return name.trim() || source;
}
