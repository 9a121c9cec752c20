import { getOrCreate } from "../core/collections.js";
import { detached } from "./detach.js";
import { forEachWord, termsOfWord } from "./terms.js";
import { WordTally } from "./word-tally.js";

/** Terms are cached by word, because splitting and stemming are slow and words repeat. */
const termsByWord = new Map<string, readonly string[]>();
const MAX_REMEMBERED_WORDS = 50_000;
const MAX_REMEMBERED_LENGTH = 64;

/** Like `termsOfText`, but caches the terms of each word. */
export function knownTerms(text: string): string[] {
  const terms: string[] = [];
  forEachWord(text, (word) => {
    for (const term of knownTermsOfWord(word)) terms.push(term);
  });
  return terms;
}

/** Works as `termsOfWord` does, and remembers the word. */
export function knownTermsOfWord(word: string): readonly string[] {
  return termsByWord.get(word) ?? remember(word);
}

function remember(word: string): readonly string[] {
  if (word.length > MAX_REMEMBERED_LENGTH) return termsOfWord(word);
  if (termsByWord.size >= MAX_REMEMBERED_WORDS) termsByWord.clear();
  const copy = detached(word);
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
    shared = { tally: new WordTally((word) => termsOfWord(detached(word)).map(itemOf)), terms };
  }
  const { tally, terms } = shared;
  tally.addText(text, 0, text.length);
  tally.drain((item) => visit(terms[item] as string));
}

/**
 * Builds a prefilter that matches every text with one of these terms, and few others. It is
 * much faster than tokenising.
 */
export function prefilterForTerms(terms: Iterable<string>): RegExp {
  // Stemming shortens a word and may change its end to `e`, `i` or `bl`. The term for a whole
  // identifier has no underscores.
  const starts = Array.from(terms, (term) => [...term.replace(/(?<=b)le?$|(?<=.)[ei]$/, "")].join("_*"));
  // Non-ASCII text is normalised before tokenising, which a pattern cannot imitate, so all such text passes.
  return new RegExp([...starts.filter((start) => /^[\w*]+$/.test(start)), "[^\\0-\\x7f]"].join("|"), "i");
}
