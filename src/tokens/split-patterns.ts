import { readFileSync } from "node:fs";
import { patternFile } from "./vocabulary.js";

const CONTRACTION = "'(?:[sdmtSDMT]|[lL][lL]|[vV][eE]|[rR][eE])";
const PREFIX = String.raw`[^\r\nA-Za-z\d]?`;
const SYMBOLS = String.raw` ?[^\sA-Za-z\d]+`;

/** Each vocabulary's split pattern, simplified for text whose letters, digits and spaces are all ASCII. */
const ASCII_PATTERNS = {
  o200k_base: String.raw`${PREFIX}(?:[A-Z]*[a-z]+|[A-Z]+)(?:${CONTRACTION})?|\d{1,3}|${SYMBOLS}[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+`,
  cl100k_base: String.raw`${CONTRACTION}|${PREFIX}[A-Za-z]+|\d{1,3}|${SYMBOLS}[\r\n]*|\s+$|\s*[\r\n]|\s+(?!\S)|\s`,
};

/** Anything but ASCII and some ranges of plain symbols: dashes, quotes, the ellipsis, arrows, operators and box drawing. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: The range is all of ASCII.
const NEEDS_UNICODE = /[^\x00-\x7f\u2010-\u2027\u2190-\u22ff\u2500-\u25ff]/;

/**
 * Returns a function that chooses the sticky split pattern for a text. The full pattern's Unicode classes
 * take longer to compile than a whole pack takes to count, so it is loaded only when needed.
 */
export function splitPatternsOf(name: keyof typeof ASCII_PATTERNS): (text: string) => RegExp {
  const ascii = new RegExp(ASCII_PATTERNS[name], "y");
  let unicode: RegExp | undefined;
  return (text) => {
    if (!NEEDS_UNICODE.test(text)) return ascii;
    if (!unicode) {
      const { source, flags } = JSON.parse(readFileSync(patternFile(name), "utf8"));
      unicode = new RegExp(source, flags.replace("g", "y"));
    }
    return unicode;
  };
}
