import type { LineRange, Outline } from "../../../core/outline.js";
import { Lines } from "../../../text/lines.js";
import type { Reader } from "../../grammar.js";
import type { Heading } from "../markdown/blocks.js";
import { markdown, outlineOfDocument } from "../markdown/grammar.js";

export const rst: Reader = {
  name: "rst",
  language: "rst",
  extensions: [".rst"],
  notation: { ...markdown.notation, comment: (text) => `.. ${text}` },
  read: async (text) => readRst(new Lines(text)),
};

const PUNCTUATION = /^[!-/:-@[-`{-~]/;
/** An underline of this length counts even if its title is longer, as in docutils. */
const ENOUGH = 4;

/** Headings with the same adornment have the same level. Levels are numbered in order of first appearance. */
function readRst(lines: Lines): Outline {
  const textOf = (line: number): string => {
    const range: LineRange = { startLine: line, endLine: line };
    return line >= 1 && line <= lines.count ? lines.slice(range).trimEnd() : "";
  };
  const styles: string[] = [];
  const headings: Heading[] = [];
  for (let line = 2, free = 1; line <= lines.count; line++) {
    const rule = textOf(line);
    if (!isRule(rule)) continue;
    const [above, written] = [textOf(line - 2), textOf(line - 1)];
    const hasOverline = above === rule && line - 2 >= free;
    const [first, title] = [hasOverline ? line - 2 : line - 1, written.trim()];
    const startsBlock = first === free || (first > free && textOf(first - 1) === "");
    if (!startsBlock || title === "" || isRule(title) || (!hasOverline && title !== written)) continue;
    if (rule.length < Math.min(ENOUGH, title.length)) continue;
    const style = `${rule[0]} ${hasOverline}`;
    if (!styles.includes(style)) styles.push(style);
    headings.push({ line: first, level: styles.indexOf(style) + 1, title: title.replaceAll("``", "`") });
    free = line + 1;
  }
  return outlineOfDocument(lines, headings, []);
}

function isRule(line: string): boolean {
  return PUNCTUATION.test(line) && line === line.charAt(0).repeat(line.length);
}
