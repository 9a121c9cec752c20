import { getOrCreate } from "../core/collections.js";
import { forEachWord, termsOfWord } from "./terms.js";
import { WordTally } from "./word-tally.js";

/** Splitting and stemming is the slow part of reading names and messages, and they repeat their words. */
const termsByWord = new Map<string, readonly string[]>();
const MAX_REMEMBERED_WORDS = 50_000;
const MAX_REMEMBERED_LENGTH = 64;

/** As `termsOfText`, remembering the words that it meets. */
export function knownTerms(text: string): string[] {
  const terms: string[] = [];
  forEachWord(text, (word) => {
    for (const term of termsByWord.get(word) ?? remember(word)) terms.push(term);
  });
  return terms;
}

function remember(word: string): readonly string[] {
  if (word.length > MAX_REMEMBERED_LENGTH) return termsOfWord(word);
  if (termsByWord.size >= MAX_REMEMBERED_WORDS) termsByWord.clear();
  // A copy, since a slice would keep the whole of its file alive.
  const copy = Buffer.from(word).toString();
  const terms = termsOfWord(copy);
  termsByWord.set(copy, terms);
  return terms;
}

let shared: { tally: WordTally; terms: string[] } | undefined;

/** Visits each of a text's terms once. For long texts it is quicker than `knownTerms`. */
export function forEachDistinctTerm(text: string, visit: (term: string) => void): void {
  if (!shared || shared.tally.isFull) {
    const [terms, items] = [[] as string[], new Map<string, number>()];
    const itemOf = (term: string): number => getOrCreate(items, term, () => terms.push(term) - 1);
    shared = { tally: new WordTally((word) => termsOfWord(Buffer.from(word).toString()).map(itemOf)), terms };
  }
  const { tally, terms } = shared;
  tally.addText(text, 0, text.length);
  tally.drain((item) => visit(terms[item] as string));
}

/** Matches every text that has one of these terms, and few others. It is far quicker than finding a text's terms. */
export function sieveOfTerms(terms: Iterable<string>): RegExp {
  // Stemming cuts a word short, and may then end it in `e`, `i` or `bl`. A whole name's term lacks its underscores.
  const starts = Array.from(terms, (term) => [...term.replace(/(?<=b)le?$|(?<=.)[ei]$/, "")].join("_*"));
  // Other scripts are normalised first, which no pattern can follow.
  return new RegExp([...starts.filter((start) => /^[\w*]+$/.test(start)), "[^\\0-\\x7f]"].join("|"), "i");
}
