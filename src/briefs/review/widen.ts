import { getOrCreate } from "../../core/collections.js";
import type { LineRange } from "../../core/outline.js";
import { mergeRanges } from "../../core/ranges.js";
import type { FileDiff, Hunk } from "../../diff/diff.js";
import { isChange, isInNew, isInOld, type Row, rowsOf } from "../../diff/unified-diff.js";
import type { Lines } from "../../text/lines.js";
import { MAX_LINE_LENGTH } from "../../text/truncation.js";

const NO_NEWLINE = "\\ No newline at end of file";

function textAt(lines: Lines, line: number): string {
  return lines.slice({ startLine: line, endLine: line }).replace(/\n$/, "");
}

/**
 * Whether the diff matches the text. It does not if the file has changed since, or is converted when read, as a
 * notebook is.
 */
export function isDiffOf({ hunks }: FileDiff, lines: Lines): boolean {
  const start = (text: string): string => text.slice(0, MAX_LINE_LENGTH / 2);
  return hunks
    .flatMap(rowsOf)
    .every(({ text, newLine }) => !isInNew(text) || start(text.slice(1)) === start(textAt(lines, newLine)));
}

/** Returns the lines of the newer version that a diff shows. */
export function shownLines({ hunks }: FileDiff): LineRange[] {
  const ranges = hunks.map(({ newStart, lines }) => ({
    startLine: newStart,
    endLine: newStart + lines.filter(isInNew).length - 1,
  }));
  return mergeRanges(ranges.filter(({ startLine, endLine }) => endLine >= startLine));
}

/**
 * Returns the changed rows that are not blank. A removed row has the number of the line that follows it in the newer
 * version.
 */
export function changedRows({ hunks }: FileDiff): Row[] {
  return hunks.flatMap(rowsOf).filter(({ text }) => isChange(text) && text.slice(1).trim() !== "");
}

/** Adds the `wanted` lines of the newer version to a diff as context, so that no line has to be shown twice. */
export function widen(file: FileDiff, lines: Lines, wanted: readonly LineRange[]): FileDiff {
  const byStart = new Map<number, Hunk[]>();
  for (const hunk of file.hunks) getOrCreate(byStart, hunk.newStart, () => []).push(hunk);
  const hunks: Hunk[] = [];
  let shift = 0;
  for (const { startLine, endLine } of mergeRanges([...wanted, ...shownLines(file)])) {
    const hunk: Hunk = { oldStart: startLine + shift, newStart: startLine, lines: [] };
    for (let line = startLine; line <= endLine; ) {
      const own = byStart.get(line)?.shift();
      const added = own?.lines ?? [` ${textAt(lines, line)}`];
      for (const each of added) hunk.lines.push(each);
      if (!own && line === lines.count && !lines.text.endsWith("\n")) hunk.lines.push(NO_NEWLINE);
      line += added.filter(isInNew).length;
      shift += added.filter(isInOld).length - added.filter(isInNew).length;
    }
    hunks.push(hunk);
  }
  // An emptied file has no line to place its hunk at, so its diff stays as it is.
  return [...byStart.values()].some(({ length }) => length > 0) ? file : { ...file, hunks };
}
