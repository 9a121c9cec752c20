import { stemmer } from "stemmer";
import { getOrCreate } from "../core/collections.js";

const UNSPACED_SCRIPTS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`;
const WORD_CHARACTER = /[\p{L}\p{M}\p{N}]/u;
const UNSPACED_RUN = new RegExp(`([${UNSPACED_SCRIPTS}]+)`, "u");
/** `parseHTTPHeader2` gives `parse`, `HTTP`, `Header` and `2`; `userIDs` gives `user` and `IDs`. */
const PART = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
/** Longer runs are hashes or encoded data, unless their parts are as long as words. */
const MAX_IDENTIFIER_LENGTH = 80;
const MAX_SENTENCE_NAME_LENGTH = 250;

/** Stems are cached, since even new identifiers consist of familiar parts. */
const stems = new Map<string, string>();
const MAX_REMEMBERED_STEMS = 30_000;
/** A longer string may be a slice, and caching it would keep its whole file in memory. */
const MAX_REMEMBERED_LENGTH = 12;

/** Caches the class of each code unit: 0 is not yet known, 1 is a word character and 2 is any other. */
const characterKinds = new Uint8Array(0x10000);

export function isWordCode(code: number): boolean {
  return (characterKinds[code] || classify(code)) === 1;
}

function classify(code: number): number {
  // Compiling the Unicode class takes 3 ms, which a process that meets only ASCII is spared.
  const kind = (code < 128 ? /\w/ : WORD_CHARACTER).test(String.fromCharCode(code)) ? 1 : 2;
  characterKinds[code] = kind;
  return kind;
}

/** Calls `visit` with each run of letters, digits and underscores. */
export function forEachWord(text: string, visit: (word: string) => void): void {
  let start = -1;
  for (let i = 0; i < text.length; i++) {
    if (isWordCode(text.charCodeAt(i))) {
      if (start < 0) start = i;
    } else if (start >= 0) {
      visit(text.slice(start, i));
      start = -1;
    }
  }
  if (start >= 0) visit(text.slice(start));
}

/** Lower-cases a name and drops its separators, so that `retry_upload` equals `RetryUpload`. */
export function foldName(name: string): string {
  return name.replace(/[_#$]/g, "").toLowerCase();
}

/** Returns a word's search terms: its stemmed parts and, if there are several, the whole word. */
export function termsOfWord(word: string): string[] {
  if (!/[^\w]/.test(word)) return identifierTerms(word);
  // An accent may be a character of its own, and Latin letters and kana come in two widths.
  const runs = word.normalize("NFKC").split(UNSPACED_RUN);
  return runs.flatMap((run, i) => (i % 2 === 1 ? bigrams(run) : identifierTerms(run)));
}

export function termsOfText(text: string): string[] {
  const terms: string[] = [];
  forEachWord(text, (word) => {
    for (const term of termsOfWord(word)) terms.push(term);
  });
  return terms;
}

/** The words that an identifier is made of, as they are written. */
export function partsOfWord(word: string): string[] {
  return word.match(PART) ?? [];
}

function identifierTerms(identifier: string): string[] {
  if (identifier.length > MAX_SENTENCE_NAME_LENGTH) return [];
  const parts = partsOfWord(identifier);
  const partLength = identifier.length / parts.length;
  if (identifier.length > MAX_IDENTIFIER_LENGTH && (partLength < 3.5 || partLength > 20)) return [];
  const terms: string[] = [];
  for (const part of parts) if (part.length > 1) terms.push(stem(part));
  if (parts.length > 1) terms.push(stemUncached(foldName(identifier)));
  return terms;
}

function stem(word: string): string {
  // Numbers seldom repeat, and would crowd out the words.
  if (word.length > MAX_REMEMBERED_LENGTH || word < "A") return stemUncached(word);
  if (stems.size >= MAX_REMEMBERED_STEMS) stems.clear();
  return getOrCreate(stems, word, () => stemUncached(word));
}

function stemUncached(word: string): string {
  return /^[a-z]+$/i.test(word) ? stemmer(word) : word.toLowerCase();
}

/** Scripts without spaces are searched by overlapping pairs of characters. */
function bigrams(run: string): string[] {
  if (run.length === 1) return [run];
  return Array.from({ length: run.length - 1 }, (_, i) => run.slice(i, i + 2));
}
