import { loadEncoding } from "../encoding.js";
import { NO_TOKEN } from "../vocabulary.js";
import { NO_SCRIPT, SCRIPT_NAMES, SCRIPT_OF } from "./scripts.js";

/** Weights are integers, in units of one thousandth of a token. */
export const WEIGHT_UNITS = 1000;

/** Receives an index into `FEATURE_NAMES`, and how much of that feature was found. */
export type Tally = (feature: number, amount: number) => void;

const [TAB, NEWLINE, RETURN, SPACE, UNDERSCORE] = [9, 10, 13, 32, 95];

/** The kinds of prefix before a word's letters. A `joined` word continues a camel-case name. */
const PREFIXES = ["space", "symbol", "underscore", "tab", "joined", "none"] as const;
const CASES = ["lower", "title", "upper"] as const;
/** The earlier a word comes in `o200k_base`, the likelier it is to be one token in another vocabulary too. */
const RANK_LIMITS = [2000, 6000, 16_000, 40_000, 100_000];
const BANDS = [...RANK_LIMITS.map((limit) => `under${limit}`), "rare", "split"];
/** A word of up to this many letters costs nothing more for its length. */
const SHORT_WORD = 3;
/** Few words, indents or ruled lines are longer than this. Characters beyond it have a separate weight. */
const LONG_RUN = 16;
const CHARACTERS = ["space", "tab", "newline", "return", "rule", "symbol", "control"] as const;
/** Lines are drawn with these, so vocabularies have long runs of them. */
const RULES = new Set(Buffer.from("-=*#/"));

const names: string[] = [];

/** Adds a feature for each combination of the choices, and returns the index of the first. */
function declare(name: string, ...choices: (readonly string[])[]): number {
  const combined = choices.reduce(
    (stems, endings) => stems.flatMap((stem) => endings.map((ending) => `${stem}.${ending}`)),
    [name],
  );
  return names.push(...combined) - combined.length;
}

const WORD = declare("word", CASES, BANDS);
const WORD_LETTERS = declare("wordLetters", CASES, BANDS);
const WORD_TOKENS = declare("wordTokens", CASES);
const WORD_LONG = declare("wordLong", CASES);
const WORD_OLDER = declare("wordOlderTokens", CASES, BANDS);
const WORD_PREFIX = declare("wordPrefix", CASES, PREFIXES);
const NUMBER = declare("number", ["1", "2", "3"]);
const MARKS = declare("marks", ["blank", "afterSpace", "afterText"]);
const MARKS_TOKENS = declare("marksTokens");
const RUN = declare("run", CHARACTERS);
const REPEAT = declare("repeat", CHARACTERS);
const REPEAT_LONG = declare("repeatLong", CHARACTERS);
const SCRIPT_PIECE = declare("scriptPiece", SCRIPT_NAMES);
const SCRIPT_SPACE = declare("scriptSpace", SCRIPT_NAMES);
const SCRIPT_TOKENS = declare("scriptTokens", SCRIPT_NAMES);
const SCRIPT_OLDER = declare("scriptOlderTokens", SCRIPT_NAMES);
const SCRIPT_CHARACTER = declare("scriptCharacter", SCRIPT_NAMES);
const SCRIPT_REPEAT = declare("scriptRepeat", SCRIPT_NAMES);
const MIXED_ASCII = declare("mixedAscii", ["letter", "other"]);
/** A byte of a character that no script covers. No tokenizer spends more than a token on a byte, so this is not fitted. */
export const UNKNOWN_BYTE: number = declare("unknownByte");

export const FEATURE_NAMES: readonly string[] = names;

/** Reports the features of each `o200k_base` piece of a text that predict its cost in other tokenizers. */
export function tallyFeatures(text: string, tally: Tally): void {
  loadEncoding("o200k_base")(text, (start, end, tokens, rank) => {
    let at = start;
    while (at < end && text.charCodeAt(at) < 128) at++;
    const last = text.charCodeAt(end - 1);
    if (at < end) tallyUnicode(text, start, end, tokens, tally);
    else if (isLetter(last)) tallyWord(text, start, end, tokens, rank, tally);
    else if (last >= 48 && last <= 57) tally(NUMBER + end - start - 1, 1);
    else tallyMarks(text, start, end, tokens, tally);
  });
}

function tallyWord(
  text: string,
  start: number,
  end: number,
  tokens: number,
  rank: number,
  tally: Tally,
): void {
  const first = isLetter(text.charCodeAt(start)) ? start : start + 1;
  const isUpper = (at: number): boolean => at < end && text.charCodeAt(at) >= 65 && text.charCodeAt(at) <= 90;
  const letterCase = isUpper(first) ? 1 + Number(isUpper(first + 1)) : 0;
  let band = rank === NO_TOKEN ? BANDS.length - 1 : 0;
  while (band < RANK_LIMITS.length && rank >= (RANK_LIMITS[band] as number)) band++;
  const kind = letterCase * BANDS.length + band;
  tally(WORD + kind, 1);
  tally(WORD_LETTERS + kind, Math.max(0, end - first - SHORT_WORD));
  if (end - first > LONG_RUN) tally(WORD_LONG + letterCase, end - first - LONG_RUN);
  tally(WORD_TOKENS + letterCase, tokens - 1);
  if (band > 0) tally(WORD_OLDER + kind, olderTokens(text, start, end) - 1);
  tally(WORD_PREFIX + letterCase * PREFIXES.length + PREFIXES.indexOf(prefixOf(text, start, first)), 1);
}

function prefixOf(text: string, start: number, first: number): (typeof PREFIXES)[number] {
  if (first === start) return start > 0 && isLetter(text.charCodeAt(start - 1)) ? "joined" : "none";
  const code = text.charCodeAt(start);
  if (code === SPACE) return "space";
  if (code === TAB) return "tab";
  return code === UNDERSCORE ? "underscore" : "symbol";
}

/** Tallies punctuation and white space as runs of one character. */
function tallyMarks(text: string, start: number, end: number, tokens: number, tally: Tally): void {
  let isBlank = true;
  for (let at = start; at < end; ) {
    const [from, code] = [at, text.charCodeAt(at)];
    while (at < end && text.charCodeAt(at) === code) at++;
    const character = CHARACTERS.indexOf(characterOf(code));
    tally(RUN + character, 1);
    tally(REPEAT + character, Math.min(at - from, LONG_RUN) - 1);
    if (at - from > LONG_RUN) tally(REPEAT_LONG + character, at - from - LONG_RUN);
    isBlank &&= code <= SPACE;
  }
  tally(MARKS + (isBlank ? 0 : 1 + Number(text.charCodeAt(start) !== SPACE)), 1);
  tally(MARKS_TOKENS, tokens - 1);
}

function characterOf(code: number): (typeof CHARACTERS)[number] {
  if (code === SPACE) return "space";
  if (code === TAB) return "tab";
  if (code === NEWLINE) return "newline";
  if (code === RETURN) return "return";
  if (code < SPACE) return "control";
  return RULES.has(code) ? "rule" : "symbol";
}

/** A piece that mixes scripts is assigned to the script of its last non-ASCII character. */
function tallyUnicode(text: string, start: number, end: number, tokens: number, tally: Tally): void {
  const hasSpace = text.charCodeAt(start) === SPACE;
  let script = NO_SCRIPT;
  for (let at = start + Number(hasSpace); at < end; at++) {
    const code = text.charCodeAt(at);
    if (code < 128) {
      tally(MIXED_ASCII + Number(!isLetter(code)), 1);
      continue;
    }
    script = SCRIPT_OF[code] as number;
    // Each half of a surrogate pair stands for two bytes.
    if (script === NO_SCRIPT) tally(UNKNOWN_BYTE, code < 0x800 || (code & 0xf800) === 0xd800 ? 2 : 3);
    else
      tally((at > start && code === text.charCodeAt(at - 1) ? SCRIPT_REPEAT : SCRIPT_CHARACTER) + script, 1);
  }
  if (script === NO_SCRIPT) {
    tally(UNKNOWN_BYTE, 1);
    return;
  }
  tally((hasSpace ? SCRIPT_SPACE : SCRIPT_PIECE) + script, 1);
  tally(SCRIPT_TOKENS + script, tokens - 1);
  tally(SCRIPT_OLDER + script, olderTokens(text, start, end) - 1);
}

/**
 * `cl100k_base` covers mostly English and code, so its count distinguishes those
 * from words of other languages.
 */
function olderTokens(text: string, start: number, end: number): number {
  return loadEncoding("cl100k_base")(text.slice(start, end));
}

function isLetter(code: number): boolean {
  return (code | 32) >= 97 && (code | 32) <= 122;
}
