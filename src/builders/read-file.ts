import { realpathSync, statSync } from "node:fs";
import { codeOf, isMissingFile } from "../core/errors.js";
import { DAMAGED_UTF8, decodeAs, detectEncoding, UTF8 } from "../text/decode.js";
import { encodingOf, type StatedEncodings } from "../text/encodings.js";
import { Lines } from "../text/lines.js";
import { isNotebook, renderNotebook } from "../text/notebook.js";
import { findSavedPack, SAVED_PACK } from "../text/saved-pack.js";
import { formatNumber } from "../text/wording.js";
import { readPart } from "../workspace/file-bytes.js";
import { checkCount } from "./checks.js";
import { estimateTokens, type WithMetadata, withMetadata } from "./metadata.js";

export const MAX_LINES = 50_000;
const MAX_BYTES = 4 * 1024 * 1024;

export interface FileText {
  content: string;
  /** Says why the text is empty or ends early, or that it was not UTF-8. */
  note?: string;
  isCut: boolean;
}

interface ReadOptions {
  maxLines?: number;
  /** False for a file that was found automatically rather than named by the user. */
  isNamed?: boolean;
  /** For a workspace file: its path in the workspace, and the encodings from the settings. */
  stated?: { path: string; encodings: StatedEncodings };
}

/** Reads a file's text, up to `maxLines` and 4 MB. An unreadable file gives empty text and a warning. */
export function readFileSafely(
  file: string,
  maxLines: number = MAX_LINES,
): WithMetadata<{ content: string }> {
  checkCount("maxLines", maxLines);
  const { content, note, isCut } = readStart(file, { maxLines });
  return withMetadata(
    { content },
    {
      estimatedTokens: estimateTokens(content),
      truncations: isCut ? [{ section: "content", reason: `it ${note}` }] : [],
      warnings: note ? [`${file} ${note}.`] : [],
    },
  );
}

export function readStart(
  file: string,
  { maxLines = MAX_LINES, isNamed = true, stated }: ReadOptions = {},
): FileText {
  const none = (note: string): FileText => ({ content: "", note, isCut: false });
  let bytes: Buffer;
  let isTooLong: boolean;
  try {
    const stat = statSync(file);
    if (!stat.isFile()) return none("is not a file");
    bytes = readPart(realpathSync(file), 0, Math.min(stat.size, MAX_BYTES));
    isTooLong = stat.size > MAX_BYTES;
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return none(isMissingFile(error) ? "does not exist" : `cannot be read (${codeOf(error)})`);
  }
  const detected = detectEncoding(bytes);
  if (detected === undefined) return none("is not text");
  const encoding = stated ? encodingOf(stated.path, detected, stated.encodings) : detected;
  if (!isNamed && findSavedPack(bytes, encoding)) return none(`is ${SAVED_PACK}`);
  // The limit may fall inside a character.
  const decoded = isTooLong ? decodeAs(bytes, encoding).replace(/\ufffd$/, "") : decodeAs(bytes, encoding);
  const { text, problem } = isNotebook(file)
    ? renderNotebook(decoded)
    : { text: decoded, problem: undefined };
  if (problem) return none(`is a notebook that cannot be read (${isTooLong ? "over 4 MB" : problem})`);
  const end = new Lines(text).offsetOf(maxLines + 1);
  const limit = end < text.length ? `line ${formatNumber(maxLines)}` : isTooLong && "4 MB";
  const isUtf8 = encoding === UTF8 || (encoding === DAMAGED_UTF8 && !text.includes("\ufffd"));
  const notes = [limit && `was read only to ${limit}`, !isUtf8 && `is not valid UTF-8 (read as ${encoding})`];
  return {
    content: text.slice(0, end),
    note: notes.filter(Boolean).join(", and ") || undefined,
    isCut: !!limit,
  };
}
