import { sum } from "../../core/collections.js";
import type { TermMatches } from "../../snapshot/corpus.js";
import { knownTerms } from "../../text/known-terms.js";
import { foldName } from "../../text/terms.js";
import { isEverydayWord } from "../query/everyday-words.js";
import { isFiller, wordsOf } from "../query/report.js";
import type { Search, WordCoverage } from "../retriever.js";
import { filesWithPathTerm } from "./paths.js";

const MAX_UNMATCHED = 5;
/** Only such words are reported. Other scripts are indexed by character pairs, and a long run is a value. */
const LATIN_WORD = /^[A-Za-z][A-Za-z\d_]{2,39}$/;
/** The inverse frequency that stands for a term which no file has. */
const UNSEEN_RARITY = 9;

/** Measures how many of the query's words occur in the workspace. For a long report, it checks the first line. */
export function coverageOf({ query, findings }: Search, matches: TermMatches): WordCoverage {
  const isMissing = (term: string): boolean =>
    !matches.isSampled &&
    query.terms.all.has(term) &&
    !matches.rarity.has(term) &&
    filesWithPathTerm(findings.table, term).length === 0;
  const isName = (word: string): boolean =>
    /^[A-Z\d]+s?$/.test(word) || query.names.get(foldName(word))?.isCode === true;
  const unmatched = new Map<string, string>();
  for (const word of wordsOf(query.title)) {
    const term = LATIN_WORD.test(word) ? knownTerms(word).at(-1) : undefined;
    if (!term || unmatched.has(term) || !isMissing(term) || isFiller(term)) continue;
    if (isName(word) || !isEverydayWord(word)) unmatched.set(term, word);
  }
  const words = [...unmatched.values()];
  const worthOf = ([term, weight]: [string, number]): number =>
    weight * (matches.rarity.get(term) ?? UNSEEN_RARITY);
  const title = [...query.terms.title];
  const names = words.filter(isName);
  return {
    unmatched: [...new Set([...names, ...words])].slice(0, MAX_UNMATCHED),
    unmatchedNames: names.length,
    unmatchedShare:
      sum(title, (entry) => (unmatched.has(entry[0]) ? worthOf(entry) : 0)) / (sum(title, worthOf) || 1),
    worth: sum(query.terms.all, worthOf),
  };
}
