import { isUtf8 } from "node:buffer";
import { guessLegacyEncoding, iconv } from "./legacy-encoding.js";

export interface DecodedText {
  /** Without a byte-order mark, and with `\n` line ends. */
  text: string;
  encoding: string;
}

export const UTF8 = "utf-8";
const SAMPLE_BYTES = 8192;
const MARKS: readonly (readonly [string, readonly number[]])[] = [
  ["utf-32le", [0xff, 0xfe, 0, 0]],
  ["utf-32be", [0, 0, 0xfe, 0xff]],
  ["utf-16le", [0xff, 0xfe]],
  ["utf-16be", [0xfe, 0xff]],
  [UTF8, [0xef, 0xbb, 0xbf]],
];

/** Undefined for binary data. */
export function decodeText(bytes: Buffer): DecodedText | undefined {
  const encoding = detectEncoding(bytes);
  return encoding === undefined ? undefined : { text: decodeAs(bytes, encoding), encoding };
}

export function decodeAs(bytes: Buffer, encoding: string): string {
  const decoded = encoding === UTF8 ? bytes.toString("utf8") : iconv().decode(bytes, encoding).toWellFormed();
  const text = decoded.startsWith("\ufeff") ? decoded.slice(1) : decoded;
  if (!text.includes("\r")) return text;
  // Where lines end in \n, a lone \r is content: git and editors count no line there.
  return text.includes("\n") ? text.replace(/\r\n/g, "\n") : text.replace(/\r/g, "\n");
}

/** Undefined for binary data. */
export function detectEncoding(bytes: Buffer): string | undefined {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const marked = MARKS.find(([, mark]) => mark.every((byte, i) => bytes[i] === byte))?.[0];
  if (marked === UTF8) return UTF8;
  if (marked || sample.includes(0)) {
    const wide = marked ?? unmarkedUtf16(sample);
    return wide && isWideText(iconv().decode(sample, wide)) ? wide : undefined;
  }
  if (isUtf8(bytes)) return UTF8;
  if (bytes.includes(0) || hasManyControls(sample.toString("latin1"))) return undefined;
  return guessLegacyEncoding(bytes) ?? UTF8;
}

/** Mostly-ASCII text in UTF-16 has a zero in every other byte. */
function unmarkedUtf16(sample: Buffer): string | undefined {
  const zeros = (parity: number): number => sample.filter((byte, i) => byte === 0 && i % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (sample.length < 8 || Math.max(even, odd) < sample.length * 0.35) return undefined;
  if (Math.min(even, odd) > sample.length * 0.02) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

/** Binary data can start like a mark. Read as UTF-16, an eighth of it is then not characters. */
function isWideText(text: string): boolean {
  const strays = text.match(/[\p{Cs}\p{Co}\ufffd]/gu)?.length ?? 0;
  return !hasManyControls(text) && strays <= text.length * 0.05;
}

function hasManyControls(text: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being counted.
  const controls = text.match(/[\x00-\x08\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
  return controls > text.length * 0.02;
}
