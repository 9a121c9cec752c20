import type { Chunk } from "../../core/outline.js";
import { lineBits, lineHash, MIN_PASTED_LENGTH } from "./layout.js";

/** The features that take a pass over a document's lines. */
export interface LineColumns {
  lineCount: number;
  chunkLengths: Uint32Array;
  chunkLineCounts: Uint32Array;
  chunkCommentCounts: Uint32Array;
  lineFilter: Uint16Array;
}

const COMMENT = /^(\/\/|\/?\*|#(?![a-z[])|--|>>>)/;
const COMMENT_STARTS = "/*#->";

/** `chunks` cover every line once, in order. */
export function lineColumns(text: string, chunks: readonly Chunk[]): LineColumns {
  const chunkLengths = new Uint32Array(chunks.length);
  const chunkLineCounts = new Uint32Array(chunks.length);
  const chunkCommentCounts = new Uint32Array(chunks.length);
  const hashes: number[] = [];
  const hasDocstrings = text.includes('"""');
  let [lineCount, offset, isInDocstring] = [0, 0, false];
  chunks.forEach(({ endLine }, at) => {
    const [start, linesBefore] = [offset, lineCount];
    let comments = 0;
    for (; lineCount < endLine && offset < text.length; lineCount++) {
      const next = text.indexOf("\n", offset) + 1 || text.length;
      const line = text.slice(offset, next).trim();
      offset = next;
      if (hasDocstrings && line.includes('"""') && line.split('"""').length === 2)
        isInDocstring = !isInDocstring;
      if (isInDocstring || (COMMENT_STARTS.includes(line.charAt(0)) && COMMENT.test(line))) comments++;
      if (line.length >= MIN_PASTED_LENGTH) hashes.push(lineHash(line));
    }
    // The empty text after a chunk's last line end counts as a line, because the weights were fitted that way.
    const rest = Number(offset === start || text[offset - 1] === "\n");
    chunkLengths[at] = offset - start;
    chunkLineCounts[at] = lineCount - linesBefore + rest;
    chunkCommentCounts[at] = comments + (isInDocstring ? rest : 0);
  });
  // With one 16-bit word for each line, about 2% of lookups are false positives.
  const lineFilter = new Uint16Array(hashes.length);
  for (const hash of hashes) (lineFilter[hash % hashes.length] as number) |= lineBits(hash);
  return { lineCount: Math.max(1, lineCount), chunkLengths, chunkLineCounts, chunkCommentCounts, lineFilter };
}
