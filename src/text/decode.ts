import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";

export interface DecodedText {
  /** Without a byte-order mark, and with `\n` line ends. */
  text: string;
  encoding: string;
}

export const UTF8 = "utf-8";
/** The encoding name for UTF-8 with invalid bytes, each of which is read as U+FFFD. */
export const DAMAGED_UTF8 = "utf-8 with invalid bytes";

// Most repositories are all UTF-8, so these libraries load on first need.
const load = createRequire(import.meta.url);
const iconv = (): typeof import("iconv-lite") => load("iconv-lite");
const jschardet = (): typeof import("jschardet") => load("jschardet");

/** The detector chooses among these encodings. Adding rarer ones makes its other answers worse. */
const CANDIDATES = [
  ...["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"],
  ...["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp866", "cp874"],
  ...["cp932", "cp949", "gb18030", "big5hkscs", "euc_jis_2004", "koi8-r", "koi8-u"],
  ...["iso8859-1", "iso8859-2", "iso8859-5", "iso8859-7", "iso8859-15"],
];
/** As in git, a NUL among the first bytes marks binary data, unless the text is UTF-16 or UTF-32. */
const HEAD_BYTES = 8192;
const UTF32_MARKS = ["fffe0000", "0000feff"];

/** Detects the encoding and decodes the bytes. Returns undefined for binary data. */
export function decodeText(bytes: Buffer): DecodedText | undefined {
  const encoding = detectEncoding(bytes);
  return encoding === undefined ? undefined : { text: decodeAs(bytes, encoding), encoding };
}

export function decodeAs(bytes: Buffer, encoding: string): string {
  const decoded = encoding.startsWith(UTF8)
    ? bytes.toString()
    : iconv().decode(bytes, encoding).toWellFormed();
  const text = decoded.startsWith("\ufeff") ? decoded.slice(1) : decoded;
  if (!text.includes("\r")) return text;
  // If lines end in \n, a lone \r is content, because git and editors do not treat it as a line break.
  return text.includes("\n") ? text.replace(/\r\n/g, "\n") : text.replace(/\r/g, "\n");
}

/** Returns undefined for binary data. */
export function detectEncoding(bytes: Buffer): string | undefined {
  const head = bytes.subarray(0, HEAD_BYTES);
  const hasNul = head.includes(0);
  if (!hasNul && isUtf8(bytes)) return UTF8;
  // Only UTF-32 text has three NULs in a row, whereas nearly every binary file does.
  // This skips detection for them.
  if (head.includes("\0\0\0") && !UTF32_MARKS.includes(head.toString("hex", 0, 4))) return undefined;
  const name = jschardet().chardet.detect(bytes, { includeEncodings: CANDIDATES }).encoding?.toLowerCase();
  if (name === undefined || (hasNul && !/^utf-(16|32)/.test(name))) return undefined;
  return name.startsWith(UTF8) ? DAMAGED_UTF8 : name;
}

/**
 * Whether a detected encoding is uncertain. The names `utf-16` and `utf-32` imply a
 * byte-order mark, so they are certain.
 */
export function isGuess(encoding: string): boolean {
  return ![UTF8, "utf-16", "utf-32"].includes(encoding);
}

export function isKnownEncoding(name: string): boolean {
  return iconv().encodingExists(name);
}
