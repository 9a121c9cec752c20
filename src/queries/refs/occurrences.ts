import { roleOf } from "../../core/file-role.js";
import type { CorpusFile } from "../../core/files.js";
import { Lines } from "../../text/lines.js";

/** One occurrence of a whole word in a text. */
export interface Occurrence {
  offset: number;
  line: number;
  /** The text before and after the word on its line, up to `CONTEXT` characters each. */
  before: string;
  after: string;
  /** This is judged from the line alone. Everything in a document counts as a comment. */
  setting: "code" | "string" | "comment";
}

/** The context is limited because a minified file has lines of any length. */
const CONTEXT = 200;
const WORD = /[\p{L}\p{N}_]/u;
const STARTS_COMMENT = /^\s*(\*(\s|$)|--\s|;;|%\s|#(?![[!{]|\s*(define|if|include|pragma|undef)))/;
const MARKS = /\\.|["'`]|(?<!:)\/\/|\/\*|\*\/|<!--|-->|(?<=\s)#(?=\s)/g;

export function occurrencesOf(word: string, file: CorpusFile, text: string): Occurrence[] {
  const found: Occurrence[] = [];
  let lines: Lines | undefined;
  for (let offset = text.indexOf(word); offset >= 0; offset = text.indexOf(word, offset + word.length)) {
    const end = offset + word.length;
    if (WORD.test(text[offset - 1] ?? "") || WORD.test(text[end] ?? "")) continue;
    lines ??= new Lines(text);
    const line = lines.lineAt(offset);
    const before = text.slice(Math.max(lines.offsetOf(line), offset - CONTEXT), offset);
    const after = text.slice(end, Math.min(lines.offsetOf(line + 1), end + CONTEXT));
    found.push({ offset, line, before, after, setting: isProse(file) ? "comment" : settingAfter(before) });
  }
  return found;
}

function isProse({ path }: CorpusFile): boolean {
  return (
    /\.(md|markdown|rst|adoc)$/i.test(path) || (roleOf(path) === "doc" && /(^|\/)\w+(\.txt)?$/.test(path))
  );
}

function settingAfter(before: string): Occurrence["setting"] {
  if (STARTS_COMMENT.test(before)) return "comment";
  let closer: string | undefined;
  for (const [mark] of before.matchAll(MARKS)) {
    if (closer !== undefined) closer = mark === closer ? undefined : closer;
    else if (mark === "//" || mark === "#") return "comment";
    else if (/^["'`]$/.test(mark)) closer = mark;
    else if (mark === "/*" || mark === "<!--") closer = mark === "/*" ? "*/" : "-->";
  }
  if (closer === undefined) return "code";
  return closer.length === 1 ? "string" : "comment";
}

/** Returns the first line of the multi-line import list that contains this line, or else the line itself. */
export function startOfList(line: number, lines: Lines): number {
  const goesOn = (at: number): boolean =>
    /[{(,]$/.test(lines.slice({ startLine: at, endLine: at }).trimEnd());
  let first = line;
  while (first > 1 && line - first < CONTEXT && goesOn(first - 1)) first--;
  return first;
}
