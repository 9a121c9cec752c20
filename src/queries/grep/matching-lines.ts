import type { LineRange } from "../../core/outline.js";

/** One file's text. With `parts`, only those lines are searched. */
export interface Haystack {
  text: string;
  parts?: readonly LineRange[];
}

/** The numbers of the first `limit` lines that pass. A line is tested alone, without its `\n`. */
export function matchingLines(
  { text, parts }: Haystack,
  test: (line: string) => boolean,
  limit: number,
): number[] {
  const found: number[] = [];
  for (let start = 0, line = 1; start < text.length && found.length < limit; line++) {
    const lineEnd = text.indexOf("\n", start);
    const end = lineEnd < 0 ? text.length : lineEnd;
    const isWanted = parts?.some(({ startLine, endLine }) => startLine <= line && line <= endLine) ?? true;
    if (isWanted && test(text.slice(start, end))) found.push(line);
    start = end + 1;
  }
  return found;
}
