import type { LineRange } from "../core/outline.js";
import { CONTEXT_LINES, gapsBetween, joinWindows, MAX_LINE_LENGTH, windowsOf } from "../text/truncation.js";
import { formatNumber, plural } from "../text/wording.js";
import { checkCount, checkText } from "./checks.js";
import {
  estimateTokens,
  type TokenOptions,
  type Truncation,
  type WithMetadata,
  withMetadata,
} from "./metadata.js";

export interface TruncateOptions extends TokenOptions {
  /** The lines to keep on each side of a target. The default is 10. */
  contextLines?: number;
}

export interface TruncatedFile {
  content: string;
  kept: LineRange[];
  dropped: LineRange[];
  /** The kept lines that were shortened because they had over 2,000 characters. */
  cutLines: number[];
}

/**
 * Cuts a file to `maxLines`, keeping windows around `aroundLines` or else its first lines. A file that fits stays
 * whole.
 */
export function truncateFile(
  content: string,
  maxLines: number,
  aroundLines: readonly number[] = [],
  { contextLines = CONTEXT_LINES, tokenizer = estimateTokens }: TruncateOptions = {},
): WithMetadata<TruncatedFile> {
  checkText("content", content);
  checkCount("maxLines", maxLines);
  checkCount("contextLines", contextLines);
  const lines = content.split("\n");
  const hasLastEnd = lines.at(-1) === "" && lines.pop() === "" && lines.length > 0;
  const kept = windowsOf(lines.length, maxLines, aroundLines, contextLines);
  const dropped = gapsBetween(kept, lines.length);
  const cutLines = kept.flatMap(({ startLine, endLine }) =>
    lines
      .slice(startLine - 1, endLine)
      .flatMap(({ length }, at) => (length > MAX_LINE_LENGTH ? startLine + at : [])),
  );
  const text = joinWindows(lines, kept) + (hasLastEnd ? "\n" : "");
  const truncations: Truncation[] = [];
  if (dropped.length > 0)
    truncations.push({ section: "content", reason: `over ${plural(maxLines, "line")}`, dropped });
  if (cutLines.length > 0)
    truncations.push({
      section: "content",
      reason: `${plural(cutLines.length, "line")} over ${formatNumber(MAX_LINE_LENGTH)} characters`,
    });
  const outside = aroundLines.filter(
    (line) => !(Number.isInteger(line) && line >= 1 && line <= lines.length),
  );
  const warnings =
    outside.length > 0 ? [`It has ${plural(lines.length, "line")}, so there is no line ${outside[0]}.`] : [];
  return withMetadata(
    { content: text, kept, dropped, cutLines },
    { estimatedTokens: tokenizer(text), truncations, warnings },
  );
}
