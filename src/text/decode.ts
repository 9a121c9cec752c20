import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";

export interface DecodedText {
  /** Without a byte-order mark, and with `\n` line ends. */
  text: string;
  encoding: string;
}

export const UTF8 = "utf-8";
/** Each byte that is not UTF-8 is read as U+FFFD. */
export const DAMAGED_UTF8 = "utf-8 with invalid bytes";

// Most repositories are all UTF-8, so these libraries load on first need.
const load = createRequire(import.meta.url);
const iconv = (): typeof import("iconv-lite") => load("iconv-lite");
const jschardet = (): typeof import("jschardet") => load("jschardet");

/** The detector chooses among these. It knows rarer ones too, but each makes its other answers worse. */
const CANDIDATES = [
  ...["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"],
  ...["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp866", "cp874"],
  ...["cp932", "cp949", "gb18030", "big5hkscs", "euc_jis_2004", "koi8-r", "koi8-u"],
  ...["iso8859-1", "iso8859-2", "iso8859-5", "iso8859-7", "iso8859-15"],
];
/** As in git, a NUL among the first bytes marks binary data. */
const HEAD_BYTES = 8192;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is looked for.
const CONTROL = /[\x00-\x06\x0e-\x19]/;
/** Lines of plain ASCII, apart from the first two, where a file may declare its encoding. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: a range of bytes.
const ASCII_LINES = /(?<=\n[^\n]*\n)[\x01-\x09\x0b-\x7f]*(\n|$)/g;

/** Undefined for binary data. */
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
  // Where lines end in \n, a lone \r is content: git and editors count no line there.
  return text.includes("\n") ? text.replace(/\r\n/g, "\n") : text.replace(/\r/g, "\n");
}

/** Undefined for binary data. */
export function detectEncoding(bytes: Buffer): string | undefined {
  const head = bytes.subarray(0, HEAD_BYTES);
  if (!head.includes(0)) {
    // Shown all of a program with a few Greek comments, the detector would take it for English.
    return isUtf8(bytes)
      ? UTF8
      : detect(Buffer.from(bytes.toString("latin1").replace(ASCII_LINES, ""), "latin1"));
  }
  // Text has no NUL character. Most binary files have one in every encoding, and so cost no detection.
  for (let at = 0; at + 4 <= head.length; at += 4) if (head.readUInt32LE(at) === 0) return undefined;
  const encoding = detect(head);
  return encoding && !CONTROL.test(decodeAs(head, encoding)) ? encoding : undefined;
}

function detect(sample: Buffer): string | undefined {
  const name = jschardet().chardet.detect(sample, { includeEncodings: CANDIDATES }).encoding?.toLowerCase();
  return name?.startsWith(UTF8) ? DAMAGED_UTF8 : name;
}

/** Whether the bytes could as well be in another encoding. These names of UTF-16 and UTF-32 imply a byte-order mark. */
export function isGuess(encoding: string): boolean {
  return ![UTF8, "utf-16", "utf-32"].includes(encoding);
}

export function isKnownEncoding(name: string): boolean {
  return iconv().encodingExists(name);
}
