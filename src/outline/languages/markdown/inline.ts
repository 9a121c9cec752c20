import { countLeading, groupBy } from "../../../core/collections.js";

interface Inline {
  kind: "code" | "link";
  /** A code span's content, or a link's target. */
  text: string;
  offset: number;
}

/**
 * Matches an escape, a code span, a comment, or the text before the target of a link, a tag or an MDX import.
 */
const OPENING =
  /\\.|`+|<!--|\]\(|^ {0,3}\[[^^\]\n][^\]\n]{0,200}\]:|\b(?:href|src)=["']|^(?:import|\})[^\n"']{0,200}["']/gm;
const TARGET = /[ \n]{0,8}(?:<([^<>\n]{1,500})>|((?:[^\s()"'<>]|\([^\s()]{0,50}\)){1,500}))/y;

/** Finds the code spans and link targets of one paragraph. */
export function readInline(text: string): Inline[] {
  const found: Inline[] = [];
  const runs = groupBy(text.matchAll(/`+/g), ([run]) => run.length);
  const lastCommentEnd = text.lastIndexOf("-->");
  OPENING.lastIndex = 0;
  for (let match = OPENING.exec(text); match; match = OPENING.exec(text)) {
    const [opening] = match;
    const offset = OPENING.lastIndex;
    if (opening.startsWith("`")) {
      const alike = runs.get(opening.length) ?? [];
      const end = alike[countLeading(alike, ({ index }) => index < offset)]?.index;
      if (end === undefined) continue;
      found.push({ kind: "code", text: text.slice(offset, end).trim(), offset });
      OPENING.lastIndex = end + opening.length;
    } else if (opening === "<!--") {
      if (offset <= lastCommentEnd) OPENING.lastIndex = text.indexOf("-->", offset);
    } else if (!opening.startsWith("\\")) {
      TARGET.lastIndex = offset;
      const [, bracketed, bare] = TARGET.exec(text) ?? [];
      const target = bracketed ?? bare;
      if (target === undefined) continue;
      found.push({ kind: "link", text: target, offset });
      OPENING.lastIndex = TARGET.lastIndex;
    }
  }
  return found;
}
