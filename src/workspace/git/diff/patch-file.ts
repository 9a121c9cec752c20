import type { Steps } from "../../../core/steps.js";
import type { Hunk } from "../../../diff/diff.js";
import { parseHunks } from "../../../diff/unified-diff.js";
import { MAX_LINE_LENGTH } from "../../../text/truncation.js";
import { chunksOf, openPlainFile, readPart } from "../../file-bytes.js";

/** One file's part of a patch. The patch names its files by their indexes. */
export interface PatchPart {
  /** The two indexes differ where git found a rename. */
  oldIndex: number;
  index: number;
  start: number;
  end: number;
  additions: number;
  deletions: number;
  lineCount: number;
}

const [NEWLINE, PLUS, MINUS, AT, D] = Buffer.from("\n+-@d");
const HEADER = /^diff --git \D+(\d+) \D+(\d+)\n/;
/** What a line costs in memory beyond its characters. */
const LINE_OVERHEAD = 30;

/** Finds the parts of a patch and counts their lines, without holding the patch in memory. */
export function* indexPatch(file: string): Steps<PatchPart[]> {
  const parts: PatchPart[] = [];
  let [offset, isLineStart, isInHunk] = [0, true, false];
  for (const chunk of chunksOf(openPlainFile(file))) {
    for (let at = 0; at < chunk.length; ) {
      const first = isLineStart ? chunk[at] : undefined;
      const header = first === D && HEADER.exec(readPart(file, offset + at, 64).toString());
      if (header) {
        const [oldIndex, index, start] = [Number(header[1]), Number(header[2]), offset + at];
        parts.push({ oldIndex, index, start, end: start, additions: 0, deletions: 0, lineCount: 0 });
      }
      isInHunk = !header && (isInHunk || first === AT);
      const lineEnd = chunk.indexOf(NEWLINE as number, at);
      [isLineStart, at] = lineEnd < 0 ? [false, chunk.length] : [true, lineEnd + 1];
      const part = parts.at(-1);
      if (!part) continue;
      part.end = offset + at;
      if (isInHunk && first !== undefined) part.lineCount++;
      if (isInHunk && first === PLUS) part.additions++;
      if (isInHunk && first === MINUS) part.deletions++;
    }
    offset += chunk.length;
    yield;
  }
  return parts;
}

/** Estimates the bytes that a part's hunks would take in memory. */
export function weightOf({ start, end, lineCount }: PatchPart): number {
  return end - start + lineCount * LINE_OVERHEAD;
}

/** Reads as much of a part's hunks as fits in `weight` bytes. */
export function readHunks(file: string, part: PatchPart, weight: number): Hunk[] {
  const text = readPart(file, part.start, Math.min(part.end - part.start, weight)).toString();
  function* lines(): Generator<string> {
    for (let at = 0, left = weight + 10 * LINE_OVERHEAD; at < text.length && left > 0; ) {
      const end = text.indexOf("\n", at);
      // A long line will be cut anyway, so its start will do.
      if (end < 0 && text.length - at <= MAX_LINE_LENGTH) return;
      const line = text.slice(at, end < 0 ? undefined : end);
      yield line;
      [at, left] = [at + line.length + 1, left - line.length - LINE_OVERHEAD];
    }
  }
  return parseHunks(lines());
}
