import type { LineRange } from "../../core/outline.js";
import type { Lines } from "../../text/lines.js";

/** A paragraph, list, table or code block, with the blank lines after it. */
export interface Passage extends LineRange {
  text: string;
  /** The headings above the passage, outermost first. */
  headings: Heading[];
  isCode: boolean;
}

export interface Heading extends LineRange {
  title: string;
  level: number;
}

const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const UNDERLINE = /^(={3,}|-{3,}|~{3,}|\*{3,})$/;
/** A list that starts with two links into the document itself. */
const CONTENTS = /^(?: *(?:[-*+]|\d+\.) \[[^\]\n]*\]\(#[^)\n]*\) *\n){2}/;
const MARKED = /^(#{1,6}|={1,6}) +(\S.*)/;

/**
 * Splits Markdown, reStructuredText or AsciiDoc into passages. It parses only enough to find the sections.
 */
export function passagesOf(lines: Lines): Passage[] {
  const passages: Passage[] = [];
  const textAt = (line: number): string => lines.slice({ startLine: line, endLine: line }).trimEnd();
  const pastBlanks = (start: number): number => {
    let line = start;
    while (line <= lines.count && textAt(line) === "") line++;
    return line;
  };
  let headings: Heading[] = [];
  const frontMatter = /^---\n\w+:[\s\S]*?\n---\n/.exec(lines.text)?.[0];
  for (
    let startLine = pastBlanks(frontMatter ? lines.lineAt(frontMatter.length - 1) + 1 : 1);
    startLine <= lines.count;
  ) {
    const fence = FENCE.exec(textAt(startLine))?.[1];
    const [, marks, marked] = MARKED.exec(textAt(startLine)) ?? [];
    const underline = fence || marks ? undefined : UNDERLINE.exec(textAt(startLine + 1))?.[1];
    let last = startLine + (underline ? 1 : 0);
    if (fence) for (last++; last < lines.count && !textAt(last).trim().startsWith(fence); ) last++;
    else if (!marks && !underline)
      while (textAt(last + 1) !== "" && !FENCE.test(textAt(last + 1)) && !textAt(last + 1).startsWith("#"))
        last++;

    const range = { startLine, endLine: Math.min(pastBlanks(last + 1) - 1, lines.count) };
    const level = marks?.length ?? (underline && (underline.startsWith("=") ? 1 : 2));
    if (level)
      headings = [
        ...headings.filter((each) => each.level < level),
        { ...range, level, title: marked ?? textAt(startLine) },
      ];
    else passages.push({ ...range, text: lines.slice(range), headings, isCode: fence !== undefined });
    startLine = range.endLine + 1;
  }
  return passages;
}

/** The words that a reader would see, on one line. */
export function visibleText(text: string): string {
  return text
    .replace(/^(\[[^\][\n]*\]:|\.\. |\|\w| {2,8}:\w+:).*/gm, "")
    .replace(/!\[[^\][]*\](\([^()]*\)|\[[^\][]*\])|<[^<>]*>/g, "")
    .replace(/\[([^\][]*)\](?:\([^()]*\)|\[[^\][]*\])?/g, "$1")
    .replace(/\{@\w{1,12} ([^{}]*)\}/g, "$1")
    .replace(/[*`]/g, "")
    .replace(/&\w{2,8};|[\s|]+/g, " ")
    .trim();
}

/** False for badges, logos, rules, link lists and tables of sponsors, which are mostly markup. */
export function isReadable({ text, isCode }: Passage): boolean {
  if (isCode) return true;
  if (CONTENTS.test(text)) return false;
  const visible = visibleText(text);
  return /\p{L}/u.test(visible) && visible.length >= text.trim().length * 0.45 && !text.startsWith("<!--");
}

export function firstSentence(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  return (/^.{12,}?(?<!\b(?:e\.g|i\.e|etc|vs))\.(?= |$)/.exec(line)?.[0] ?? line).replace(/\.$/, "");
}
