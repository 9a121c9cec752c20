import { RepobriefError } from "../../core/errors.js";
import { byCommand } from "../../core/notice.js";
import type { LineRange } from "../../core/outline.js";
import { coversLine } from "../../core/ranges.js";

/** One file's text. With `parts`, only those lines are searched. */
export interface Haystack {
  text: string;
  parts?: readonly LineRange[];
}

/** How lines are matched. */
export interface LineTest {
  /**
   * Returns the first offset from `start` that may be in a matching line, or -1.
   * Earlier lines are not tested.
   */
  skip(text: string, start: number): number;
  /** Tests one line, without its `\n`. */
  matches(line: string): boolean;
}

/** Returns the numbers of the first `limit` matching lines. */
export function matchingLines({ text, parts }: Haystack, test: LineTest, limit: number): number[] {
  const found: number[] = [];
  for (let start = 0, line = 1, next = -1; start < text.length && found.length < limit; line++) {
    if (next < start) next = test.skip(text, start);
    if (next < 0) break;
    const lineEnd = text.indexOf("\n", start);
    const end = lineEnd < 0 ? text.length : lineEnd;
    if (next <= end && (!parts || coversLine(parts, line)) && test.matches(text.slice(start, end)))
      found.push(line);
    start = end + 1;
  }
  return found;
}

export interface Pattern {
  text: string;
  regex: boolean;
  ignoreCase: boolean;
}

export function lineEndError(): RepobriefError {
  return new RepobriefError(
    "invalid_request",
    "The pattern holds a line end, but each line is searched alone.",
    "Search for one of its lines.",
    { remedy: byCommand("With --regex, $ is the end of a line and | divides alternatives.") },
  );
}
