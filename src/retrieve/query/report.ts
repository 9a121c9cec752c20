import { knownTerms } from "../../text/known-terms.js";
import { forEachWord } from "../../text/terms.js";
import { letterPattern } from "./letter-pattern.js";

const STOP_WORDS = new Set(
  `a an and are as at be been but by can could did do does for from had has have how i if in into is it its me
   my of on or our should so than that the their them then there these they this those to us was we were what
   when where which while who why will with would you your please`.split(/\s+/),
);
/** Words that appear in bug reports on any subject. */
const FILLER_WORDS =
  `not no use version expect bug code issue like get work reproduce behavior behaviour example follow
    describe description see result other some instead case only same make problem actual additional also step
    current here need more seem fix because doesn don possible way want think happen just cause try however
    without something after let help look consider related such solution since sure even ve about thank still
    suggest wrong below above now probably alternative screenshot feature request information environment
    github any all please clear concise currently maybe really good nice great idea know should thing
    python linux mac os windows platform install minimal sample correct incorrect fine last modified`.split(
    /\s+/,
  );
export const FILLER_WEIGHT = 0.3;
const MAX_TITLE_LENGTH = 300;
const FENCE = /^\s*(```|~~~)/;
/** Headings and check boxes, which an issue template supplies. */
const TEMPLATE_LINE = /^\s*(#{2,6} |[-*] \[[ xX]\]|\*\*[^*]+\*\*:?\s*$|<\/?(details|summary))/;
const MIN_SENTENCE_WORDS = 4;
const PLAIN_WORD = letterPattern(String.raw`^[\p{L}']+[.,:?!]?$`);

/** Splits off a report's first line. `body` is the whole text, including that line, without HTML comments. */
export function splitReport(text: string): { title: string; body: string } {
  const pieces = text.replaceAll("\r", "").split("<!--");
  const shown = pieces.map((piece, index) => {
    const end = index === 0 ? -1 : piece.indexOf("-->");
    return end < 0 ? piece : piece.slice(end + "-->".length);
  });
  const body = shown.join("").trim() || text;
  const [title = ""] = body.split("\n", 1);
  return { title: title.slice(0, MAX_TITLE_LENGTH), body };
}

/** Keeps the lines that are sentences, and drops code, program output and the text of issue templates. */
export function proseOf(body: string): string {
  let isFenced = false;
  const sentences = body.split("\n").filter((line, index) => {
    if (FENCE.test(line)) isFenced = !isFenced;
    return index === 0 || (!isFenced && !TEMPLATE_LINE.test(line) && isSentence(line));
  });
  return sentences.join("\n").replace(/https?:\/\/\S+/g, "");
}

function isSentence(line: string): boolean {
  const pieces = line.trim().split(/\s+/);
  const plain = pieces.filter((piece) => PLAIN_WORD(piece).test(piece));
  return plain.length >= MIN_SENTENCE_WORDS && plain.length * 2 > pieces.length && !/^\s*File "/.test(line);
}

/** Lists a text's words without stop words, unless it has only stop words. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  forEachWord(text, (word) => words.push(word));
  const distinctive = words.filter((word) => !STOP_WORDS.has(word.toLowerCase()));
  return distinctive.length > 0 ? distinctive : words;
}

export function isFiller(term: string): boolean {
  // A stem starts like its word, so only the few words with the same start need to be stemmed.
  const start = term.slice(0, 2);
  return FILLER_WORDS.some((word) => word.startsWith(start) && knownTerms(word)[0] === term);
}

/** Joins neighbouring words into possible identifiers: `foreign key` and `--max-count` each give one word. */
export function joinedWordsOf(text: string): string[] {
  const pairs = Array.from(
    text.matchAll(/\b([A-Za-z]{2,20})[ -](?=([A-Za-z]{2,20})\b)/g),
    ([, a = "", b = ""]) => [a, b],
  );
  const runs = Array.from(text.matchAll(/\b[a-z]{2,20}(?:-[a-z]{2,20}){2,5}\b/g), ([run]) => run.split("-"));
  return [...pairs.filter((pair) => !pair.some((word) => STOP_WORDS.has(word.toLowerCase()))), ...runs].map(
    (words) => words.join("").toLowerCase(),
  );
}
