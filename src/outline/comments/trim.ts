import type { CommentMode } from "../../config/names.js";
import { languageOf } from "../languages.js";
import { isDirective, isDirectiveBlock } from "./directives.js";
import { type Comment, commentFinder } from "./find.js";
import { firstSentence } from "./shorten.js";

type Mode = Exclude<CommentMode, "keep">;

/** One comment, or line comments that follow one another on lines of their own. */
interface Run extends Comment {
  members: Comment[];
}

const LINE_COMMENT = /^(?:\/\/|#(?!=[\s\S]*=#$)|--(?!\[=*\[))/;
const LICENCE = /\bcopyright\b|\bSPDX-|\blicen[cs]ed (?:under|to)\b/i;
/** How much of the code after a comment is looked at. */
const LOOKAHEAD = 200;

/**
 * Returns a function that shortens or drops a text's comments, or undefined if the language's comments cannot
 * be found. Line numbers are preserved, so a line that held only a comment becomes empty.
 */
export async function commentTrimmer(
  path: string,
  text: string,
  mode: Mode,
  language = languageOf(path),
): Promise<(() => string) | undefined> {
  const find = await commentFinder(path, text, language);
  return find && ((): string => trim(text, removableRuns(text, find(), language), mode));
}

/** The runs of comments, without those that a tool obeys. */
function removableRuns(text: string, comments: readonly Comment[], language: string): Run[] {
  const isRemovable = ({ start, end }: Comment): boolean => {
    const comment = text.slice(start, end);
    // A docstring is never a directive, but it cannot be removed if it shares a line with code.
    if (/^[ru]?["']/i.test(comment)) return startsLine(text, start) && endsLine(text, end);
    return !isDirective(comment, language);
  };
  return runsOf(text, comments)
    .filter(
      ({ start, end }) =>
        !isDirectiveBlock(text.slice(start, end), text.slice(end, end + LOOKAHEAD), language),
    )
    .flatMap(({ members }) => runsOf(text, members.filter(isRemovable)));
}

function runsOf(text: string, comments: readonly Comment[]): Run[] {
  const isOwnLine = ({ start, end }: Comment): boolean =>
    LINE_COMMENT.test(text.slice(start, end)) && startsLine(text, start);
  const runs: Run[] = [];
  for (const comment of comments) {
    const last = runs.at(-1);
    if (
      last &&
      /^[ \t]*\n[ \t]*$/.test(text.slice(last.end, comment.start)) &&
      isOwnLine(last) &&
      isOwnLine(comment)
    ) {
      last.end = comment.end;
      last.members.push(comment);
    } else runs.push({ ...comment, members: [comment] });
  }
  return runs;
}

function trim(text: string, runs: readonly Run[], mode: Mode): string {
  let [result, from] = ["", 0];
  for (const [index, { start, end, isBody }] of runs.entries()) {
    const comment = text.slice(start, end);
    const isLast = endsLine(text, end);
    const isAlone = isLast && startsLine(text, start);
    const isLicence = index === 0 && isAlone && start < LOOKAHEAD && LICENCE.test(comment);
    const isDropped = !isBody && (mode === "drop" || isLicence);
    const kept = isDropped ? "" : isAlone ? firstSentence(comment) : comment;
    const lineEnds = comment.slice(kept === "" ? 0 : lastLineStart(kept)).replace(/[^\n]+/g, "");
    if (kept === comment) continue;
    // The space before a comment is removed with it. If code follows, the space after it is removed instead.
    const [cutStart, cutEnd] = [
      isDropped && (isLast || lineEnds) ? skipBlanks(text, start, -1) : start,
      skipBlanks(text, end, 1),
    ];
    const wouldJoin =
      !isLast &&
      !lineEnds &&
      /[^\s([{]/.test(text.charAt(start - 1)) &&
      !/[,;)\]}]/.test(text.charAt(cutEnd));
    result += text.slice(from, Math.max(from, cutStart)) + kept + lineEnds + (wouldJoin ? " " : "");
    from = cutEnd;
  }
  result += text.slice(from);
  // A last line without a line end would be lost if it were empty.
  return result.endsWith("\n") !== text.endsWith("\n") || (result === "" && text !== "")
    ? `${result}\n`
    : result;
}

/** The kept part of a comment equals the original up to the start of its last line. */
function lastLineStart(kept: string): number {
  return kept.lastIndexOf("\n") + 1;
}

/** Skips the spaces and tabs before (-1) or after (1) an offset. */
function skipBlanks(text: string, offset: number, step: -1 | 1): number {
  let at = offset;
  while (/[ \t]/.test(text.charAt(step < 0 ? at - 1 : at))) at += step;
  return at;
}

function startsLine(text: string, offset: number): boolean {
  return (text[skipBlanks(text, offset, -1) - 1] ?? "\n") === "\n";
}

function endsLine(text: string, offset: number): boolean {
  return (text[skipBlanks(text, offset, 1)] ?? "\n") === "\n";
}
