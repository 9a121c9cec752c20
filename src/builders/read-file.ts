import { realpathSync, statSync } from "node:fs";
import { codeOf, isMissingFile } from "../core/errors.js";
import { decodeText } from "../text/decode.js";
import { Lines } from "../text/lines.js";
import { formatNumber } from "../text/wording.js";
import { chunksOf, openPlainFile } from "../workspace/file-bytes.js";
import { checkCount } from "./checks.js";
import { estimateTokens, type WithMetadata, withMetadata } from "./metadata.js";

export const MAX_LINES = 50_000;
const MAX_BYTES = 4 * 1024 * 1024;
const NEWLINE = 10;

export interface FileText {
  content: string;
  /** Why the text is empty, or why it ends early. */
  note?: string;
  isCut: boolean;
}

/** A file's text, as far as `maxLines` and 4 MB. An unreadable file gives no text and a warning. */
export function readFileSafely(
  file: string,
  maxLines: number = MAX_LINES,
): WithMetadata<{ content: string }> {
  checkCount("maxLines", maxLines);
  const { content, note, isCut } = readStart(file, maxLines);
  return withMetadata(
    { content },
    {
      estimatedTokens: estimateTokens(content),
      truncations: isCut ? [{ section: "content", reason: `it ${note}` }] : [],
      warnings: note ? [`${file} ${note}.`] : [],
    },
  );
}

export function readStart(file: string, maxLines = MAX_LINES): FileText {
  const none = (note: string): FileText => ({ content: "", note, isCut: false });
  let buffer: Buffer;
  let [bytes, lineEnds, size] = [0, 0, 0];
  try {
    const stat = statSync(file);
    if (!stat.isFile()) return none("is not a file");
    size = stat.size;
    buffer = Buffer.allocUnsafe(Math.min(size, MAX_BYTES));
    for (const chunk of chunksOf(openPlainFile(realpathSync(file)), 0, buffer.length)) {
      bytes += chunk.copy(buffer, bytes);
      // In UTF-16 other characters have that byte too.
      if (chunk.includes(0)) continue;
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) lineEnds++;
      if (lineEnds > maxLines) break;
    }
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return none(isMissingFile(error) ? "does not exist" : `cannot be read (${codeOf(error)})`);
  }
  const read = buffer.subarray(0, bytes);
  const text = decodeText(bytes < size ? withoutLastCharacter(read) : read)?.text;
  if (text === undefined) return none("is not text");
  const end = new Lines(text).offsetOf(maxLines + 1);
  if (end < text.length)
    return {
      content: text.slice(0, end),
      note: `was read only to line ${formatNumber(maxLines)}`,
      isCut: true,
    };
  return bytes < size
    ? { content: text, note: "was read only to 4 MB", isCut: true }
    : { content: text, isCut: false };
}

/** Half of a character would make UTF-8 look like another encoding. */
function withoutLastCharacter(bytes: Buffer): Buffer {
  if (bytes.subarray(0, 8192).includes(0)) return bytes;
  let end = bytes.length - 1;
  while (end > bytes.length - 4 && ((bytes[end] ?? 0) & 0xc0) === 0x80) end--;
  return bytes.subarray(0, end);
}
