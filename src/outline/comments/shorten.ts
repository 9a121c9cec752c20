/** A first sentence that is longer than this is cut. */
const MAX_LINES = 3;
const MARKER = /^\s*(?:[rRuU]?(?:"""|''')|(?:\(\*|\{-|<#|#['=])?[/*#!:-]*)\s*/;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs|cf|\d))[.!?](?=\s|$)|。/;
const BLOCKS = [
  ["/*", "*/"],
  ["(*", "*)"],
  ["{-", "-}"],
  ["<#", "#>"],
  ["#=", "=#"],
] as const;
const WORD = /[\p{L}\p{N}]/u;

/**
 * Shortens a comment, or a run of line comments, to its first sentence. The result is still a valid comment.
 */
export function firstSentence(comment: string): string {
  const closer = closerOf(comment);
  if (closer === undefined) return comment;
  const body = comment.slice(0, comment.length - closer.length);
  const { end, isCut } = summaryEnd(body);
  const kept = body.slice(0, end).trimEnd();
  // Some languages nest comments, so an opener in the kept part may need a closer in the rest.
  const opener = BLOCKS.find((block) => block[1] === closer)?.[0];
  if (!WORD.test(body.slice(end)) || (opener && kept.includes(opener, 2))) return comment;
  const needsSpace = opener !== undefined || /["'\\]$/.test(kept);
  return `${kept}${isCut ? " …" : ""}${needsSpace && closer ? " " : ""}${closer}`;
}

/**
 * Returns a comment's closing delimiter. It is empty for line comments, and undefined for the rare
 * blocks that are not shortened.
 */
function closerOf(comment: string): string | undefined {
  const [opener, closer] = BLOCKS.find((block) => comment.startsWith(block[0])) ?? [];
  // OCaml reads the strings in a comment, so a cut could leave one open.
  if (opener === "(*" && /["|]/.test(comment)) return undefined;
  if (closer !== undefined && comment.endsWith(closer)) return closer;
  // Outside Julia, `#=` starts a line comment.
  if (opener !== undefined && opener !== "#=") return undefined;
  if (/^(?:=begin|--\[=*\[)/.test(comment)) return undefined;
  return /^[ru]?("""|''')/i.exec(comment)?.[1] ?? "";
}

function summaryEnd(body: string): { end: number; isCut: boolean } {
  let [end, count, offset] = [0, 0, 0];
  for (const line of body.split("\n")) {
    const text = line.replace(MARKER, "");
    const lineEnd = offset + line.length;
    offset = lineEnd + 1;
    const hasWords = WORD.test(text);
    if (count > 0 && (!hasWords || text.startsWith("@"))) break;
    if (!hasWords) continue;
    if (count++ === MAX_LINES) return { end, isCut: true };
    const stop = SENTENCE_END.exec(text);
    if (stop) return { end: lineEnd - text.length + stop.index + 1, isCut: false };
    end = lineEnd;
  }
  return { end, isCut: false };
}
