/** The line ending that a text uses. */
export function lineEndOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
}

/**
 * Appends lines after a blank line. The result ends with a line break only if the text did, so `cutParagraph` is the
 * exact inverse.
 */
export function appendParagraph(text: string, lines: readonly string[]): string {
  const eol = lineEndOf(text);
  const paragraph = lines.join(eol);
  if (text === "") return paragraph + eol;
  return text.endsWith(eol) ? text + eol + paragraph + eol : text + eol + eol + paragraph;
}

/** Cuts whole lines, with the blank line that sets them apart. `end` is the offset of the last line's line break. */
export function cutParagraph(text: string, start: number, end: number): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  if (before === "") return after.replace(/^(\r\n|\n|\r){1,2}/, "");
  // If text follows directly, the blank line stays, so that two paragraphs do not merge.
  const isFollowed = /^(\r\n|\n|\r)[^\r\n]/.test(after);
  return before.replace(isFollowed ? /(\r\n|\n|\r)$/ : /(\r\n|\n|\r){1,2}$/, "") + after;
}
