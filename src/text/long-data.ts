import { formatNumber } from "./wording.js";

/** Shorter data costs little, and may be a hash or a table that matters. */
const MIN_LENGTH = 1000;
const KEPT_LENGTH = 40;
const MIN_ENCODED_LINE = 60;
const MIN_NUMBERS_LENGTH = 2 * MIN_LENGTH;

const ENCODED_CLASS = String.raw`[\w+/=\\-]`;
const NUMBER_CLASS = String.raw`[\d\s,.a-fhlmqstvxz-]`;
const [ENCODED_CODES, NUMBER_CODES] = [codesOf(ENCODED_CLASS), codesOf(NUMBER_CLASS)];

/** A line of base64, of hexadecimal or of escapes. A repeated group would overflow the stack on megabytes. */
const ENCODED = new RegExp(
  `(?<!${ENCODED_CLASS})${ENCODED_CLASS}{${MIN_ENCODED_LINE}}${ENCODED_CLASS}*`,
  "g",
);
/** Matches the gap between two lines of wrapped data: a line break, perhaps with quotes and a `+`. */
const WRAP = /^["'`]?[ ,+\\]{0,3}\n[ \t]*(?:\+ )?b?["'`]?$/;
/** A list of numbers, or the coordinates of an SVG path. */
const NUMBERS = new RegExp(String.raw`(?<![\w.])-?\d${NUMBER_CLASS}*`, "gi");

interface Span {
  start: number;
  end: number;
}

/**
 * Replaces long data with its start and a marker. Line numbers are preserved, so a line of pure data becomes
 * empty. Lists of numbers are shortened only if `isCode` is true, since in a table they are the content.
 */
export function elideData(text: string, isCode: boolean): string {
  if (text.length < MIN_LENGTH) return text;
  const rest = hasRun(text, ENCODED_CODES, MIN_ENCODED_LINE) ? elide(text, encodedSpans(text)) : text;
  return isCode && hasRun(rest, NUMBER_CODES, MIN_NUMBERS_LENGTH) ? elide(rest, numberSpans(rest)) : rest;
}

/** Marks the ASCII codes that a character class has. */
function codesOf(characters: string): Uint8Array {
  const pattern = new RegExp(characters, "i");
  return Uint8Array.from({ length: 128 }, (_, code) => Number(pattern.test(String.fromCharCode(code))));
}

/**
 * Tells whether `length` characters in a row have these codes or are not ASCII. It tests each stretch from its end,
 * so it skips most of an ordinary file, where a regular expression would try every word.
 */
function hasRun(text: string, codes: Uint8Array, length: number): boolean {
  for (let start = 0; start + length <= text.length; ) {
    let at = start + length - 1;
    while (at >= start && codes[text.charCodeAt(at)] !== 0) at--;
    if (at < start) return true;
    start = at + 1;
  }
  return false;
}

function encodedSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: run, index } of text.matchAll(ENCODED)) {
    const [last, end] = [spans.at(-1), index + run.length];
    if (last && index - last.end < 100 && WRAP.test(text.slice(last.end, index))) last.end = end;
    else spans.push({ start: index, end });
  }
  return spans.filter(({ start, end }) => end - start >= MIN_LENGTH && isEncoded(text.slice(start, end)));
}

/**
 * Distinguishes encoded data from lists of long names, which have few digits, and from ruled
 * lines, which have no letters.
 */
function isEncoded(run: string): boolean {
  const isMixed = shareOf(/\d/g, run) > 0.02 && shareOf(/[a-z]/gi, run) > 0.1;
  return isMixed && (shareOf(/[\da-f\\x]/gi, run) > 0.8 || shareOf(/[A-Z]/g, run) > 0.2);
}

function shareOf(characters: RegExp, run: string): number {
  const sample = run.slice(0, 4 * MIN_LENGTH);
  return (sample.match(characters)?.length ?? 0) / sample.length;
}

function numberSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: run, index } of text.matchAll(NUMBERS)) {
    if (run.length < MIN_NUMBERS_LENGTH || shareOf(/\d/g, run) < 0.2) continue;
    // The run may end in the first letters of a word.
    let length = run.length;
    while (!/[\d,]/.test(run.charAt(length - 1))) length--;
    spans.push({ start: index, end: index + length });
  }
  return spans;
}

function elide(text: string, spans: readonly Span[]): string {
  let [result, from] = ["", 0];
  for (const { start, end } of spans) {
    const kept = text.slice(start, start + KEPT_LENGTH).split("\n")[0] ?? "";
    const dropped = text.slice(start + kept.length, end);
    const mark = `[… ${formatNumber(dropped.length)} characters of data left out]`;
    result += text.slice(from, start) + kept + mark + dropped.replace(/[^\n]+/g, "");
    from = end;
  }
  return result + text.slice(from);
}
