import type { LineRange } from "../../../core/outline.js";
import type { Lines } from "../../../text/lines.js";

export interface Heading {
  line: number;
  level: number;
  title: string;
}

interface Blocks {
  headings: Heading[];
  /** The places where links and code spans can appear: paragraphs, headings, list items, tables and HTML. */
  prose: LineRange[];
  /** Code blocks, comments and front matter. */
  verbatim: LineRange[];
}

const ATX = /^(#{1,6})(?:[ \t]|$)/;
const UNDERLINE = /^(?:=+|-+)$/;
const RULE = /^([-*_])[ \t]*\1[ \t]*\1[-*_ \t]*$/;
const ITEM = /^(?:[-*+]|\d{1,9}[.)])(?: {1,4}|\t|$)/;
const QUOTES = /^>[> ]*/;
const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
/** Blocks that continue through blank lines, each with its opening and closing pattern. */
const RAW: readonly (readonly [RegExp, RegExp])[] = [
  [/^<!--/, /-->/],
  [/^\{\/\*/, /\*\/ ?\}/],
  [/^<(?:pre|script|style|textarea)(?:[\s>]|$)/i, /<\/(?:pre|script|style|textarea)>/i],
];

/** Finds the blocks that matter to an outline. A heading in a list or a quotation opens no section. */
export function readBlocks(lines: Lines): Blocks {
  const blocks: Blocks = { headings: [], prose: [], verbatim: [] };
  const matter = endOfFrontMatter(lines);
  if (matter > 0) blocks.verbatim.push({ startLine: 1, endLine: matter });
  let paragraph: (LineRange & { canBeTitle: boolean }) | undefined;
  /** The content indentation of the outermost list's open item. */
  let margin = 0;

  for (let line = matter + 1; line <= lines.count; line++) {
    const { indent, content } = partsOf(lines, line);
    const previous = paragraph;
    paragraph = undefined;
    if (content === "") continue;
    if (previous?.canBeTitle && indent < 4 && UNDERLINE.test(content)) {
      const level = content.startsWith("=") ? 1 : 2;
      blocks.headings.push({ line: previous.startLine, level, title: lines.slice(previous).trim() });
      continue;
    }
    const isRule = RULE.test(content);
    const marker = isRule ? "" : (ITEM.exec(content)?.[0] ?? "");
    const quotes = QUOTES.exec(content)?.[0] ?? "";
    const level = indent < 4 ? ATX.exec(content)?.[1]?.length : undefined;
    if (indent < margin && (!previous || marker || level || isRule || FENCE.test(content))) margin = 0;
    if (marker && margin === 0 && indent < 4) margin = indent + marker.length;
    if (isRule) continue;

    const holds = (next: Parts): boolean =>
      quotes ? next.content.startsWith(">") : next.content === "" || next.indent >= margin;
    const opening = { indent: indent + marker.length, content: content.slice((marker || quotes).length) };
    const endLine = endOfVerbatim(lines, line, opening, holds);
    if (endLine !== undefined) {
      blocks.verbatim.push({ startLine: line, endLine });
      line = endLine;
    } else if (level) {
      if (margin === 0) blocks.headings.push({ line, level, title: titleOf(content.slice(level)) });
      blocks.prose.push({ startLine: line, endLine: line });
    } else if (previous && !marker && !quotes && !content.startsWith("|")) {
      paragraph = previous;
      paragraph.endLine = line;
    } else {
      const canBeTitle = margin === 0 && indent < 4 && !/^[>|<]/.test(content);
      paragraph = { startLine: line, endLine: line, canBeTitle };
      blocks.prose.push(paragraph);
    }
  }
  return blocks;
}

interface Parts {
  indent: number;
  content: string;
}

function partsOf(lines: Lines, line: number): Parts {
  const text = lines.slice({ startLine: line, endLine: line }).trimEnd();
  const content = text.trimStart();
  return { indent: text.slice(0, text.length - content.length).replaceAll("\t", "    ").length, content };
}

function endOfFrontMatter(lines: Lines): number {
  const { content: mark } = partsOf(lines, 1);
  if (mark !== "---" && mark !== "+++") return 0;
  for (let line = 2; line <= lines.count; line++) {
    const { indent, content } = partsOf(lines, line);
    if (indent === 0 && content === mark) return line;
  }
  return 0;
}

/**
 * Returns the last line of the code block or comment that opens here, if any. It also
 * ends where `holds` turns false.
 */
function endOfVerbatim(
  lines: Lines,
  start: number,
  opening: Parts,
  holds: (next: Parts) => boolean,
): number | undefined {
  const fence = FENCE.exec(opening.content)?.[0];
  const rawEnd = RAW.find(([begins]) => begins.test(opening.content))?.[1];
  if (!fence && !rawEnd) return undefined;
  if (rawEnd?.test(opening.content)) return start;
  const closes = ({ indent, content }: Parts): boolean =>
    fence
      ? indent < opening.indent + 4 && content.startsWith(fence) && /^(?:`+|~+)$/.test(content)
      : rawEnd?.test(content) === true;
  const isQuoted = partsOf(lines, start).content.startsWith(">");
  for (let line = start + 1; line <= lines.count; line++) {
    const next = partsOf(lines, line);
    if (!holds(next)) return line - 1;
    if (closes(isQuoted ? { ...next, content: next.content.replace(QUOTES, "") } : next)) return line;
  }
  return lines.count;
}

/** Strips the closing marks of `## Title ##`. */
function titleOf(rest: string): string {
  let end = rest.length;
  while (rest[end - 1] === "#") end--;
  return (/[ \t]/.test(rest[end - 1] ?? "") ? rest.slice(0, end) : rest).trim();
}
