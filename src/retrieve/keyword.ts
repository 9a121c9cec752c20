import { followNames } from "./keyword/follow.js";
import { matchLocations } from "./keyword/locations.js";
import { matchNames } from "./keyword/names.js";
import { matchFileNames, matchPaths } from "./keyword/paths.js";
import { matchQuotes } from "./keyword/quotes.js";
import { measureSubject } from "./keyword/subject.js";
import { coverageOf } from "./keyword/unmatched.js";
import { matchWords } from "./keyword/words.js";
import { QUERY_VARIANTS } from "./query/query.js";
import type { Measurer, Measurers, Retriever } from "./retriever.js";

/** Finds files by the query's words, and by the names, paths, stack frames and quotations in it. */
export const keyword: Retriever = async (search) => {
  const { corpus, query, findings, targets } = search;
  const matches = await corpus.candidates({
    variants: QUERY_VARIANTS.map((variant) => query.terms[variant]),
    names: [...query.names.keys()],
    among: { files: findings.scope, targets },
  });
  matchPaths(search);
  const parts = [
    matchWords(search, matches),
    matchNames(search, matches),
    matchLocations(search),
    await matchQuotes(search),
  ];
  matchFileNames(search, matches.rarity);
  const inTurn =
    (step: keyof Measurers): Measurer =>
    async (candidates) => {
      for (const part of parts) await part[step]?.(candidates);
    };
  return {
    measureFiles: inTurn("measureFiles"),
    measureChunks: inTurn("measureChunks"),
    follow: (seeds) => followNames(search, seeds),
    measureForChange: (candidates, measures) => measureSubject(search, matches, candidates, measures),
    termsIn: (file, chunk) => matches.termsIn(file, chunk),
    coverage: () => coverageOf(search, matches),
  };
};
