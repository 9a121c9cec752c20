import type { TermQuery } from "../core/corpus.js";
import { foldName, forEachWord, termsOfWord } from "../text/terms.js";

export interface Query extends TermQuery {
  /** Words with a slash or a dot, which may name a file. */
  paths: readonly string[];
  /** A report, as against a question or a one-line task. */
  isLong: boolean;
  wantsTests: boolean;
  wantsDocs: boolean;
}

const STOP_WORDS = new Set(
  `a an and are as at be been but by can could did do does for from had has have how i if in into is it its me
   my of on or our should so than that the their them then there these they this those to us was we were what
   when where which while who why will with would you your please`.split(/\s+/),
);
const LONG_QUERY_WORDS = 30;
/** Bounds the cost of a pasted log. */
const MAX_TERMS = 256;
/** A plain word that is also a symbol's name may be a coincidence. `retryUpload` is not. */
const PLAIN_NAME_WEIGHT = 0.25;

/** Punctuation only separates words: a task has no syntax. */
export function parseQuery(task: string): Query {
  const [title = ""] = task.trim().split("\n", 1);
  const words = wordsOf(task);
  const counts = new Map<string, number>();
  for (const term of words.flatMap(termsOfWord)) counts.set(term, (counts.get(term) ?? 0) + 1);
  // A report's first line says what it is about.
  const titleTerms = new Set(wordsOf(title).flatMap(termsOfWord));
  const weighted = Array.from(counts, ([term, count]): [string, number] => [
    term,
    1 + Math.log(count) + (titleTerms.has(term) ? 1 : 0),
  ]);

  const names = new Map<string, number>();
  for (const word of words) {
    const name = foldName(word);
    const weight = /_|.\p{Lu}/u.test(word) || words.length === 1 ? 1 : PLAIN_NAME_WEIGHT;
    if (names.size < MAX_TERMS) names.set(name, Math.max(weight, names.get(name) ?? 0));
  }

  const pieces = task.replaceAll("\\", "/").split(/[\s"'`,;:<>()]+/);
  const paths = pieces
    .map((piece) => piece.replace(/^\.\/|[.?!]$/g, ""))
    .filter((piece) => /\w[./]\w/.test(piece));
  return {
    terms: new Map(weighted.sort((a, b) => b[1] - a[1]).slice(0, MAX_TERMS)),
    names,
    paths: [...new Set(paths)].slice(0, MAX_TERMS),
    isLong: words.length > LONG_QUERY_WORDS,
    wantsTests: /\b(tests?|testing|specs?|fixtures?)\b/i.test(title),
    wantsDocs: /\b(docs?|documentation|readme|changelog|guide|tutorial|examples?)\b/i.test(title),
  };
}

/** Without stop words, unless nothing else is there. */
function wordsOf(text: string): string[] {
  const words: string[] = [];
  forEachWord(text, (word) => words.push(word));
  const telling = words.filter((word) => !STOP_WORDS.has(word.toLowerCase()));
  return telling.length > 0 ? telling : words;
}
