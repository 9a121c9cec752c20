import { followNames } from "./keyword/follow.js";
import { matchLocations } from "./keyword/locations.js";
import { matchNames } from "./keyword/names.js";
import { matchFileNames, matchPaths } from "./keyword/paths.js";
import { matchQuotes } from "./keyword/quotes.js";
import { matchWords } from "./keyword/words.js";
import { READINGS } from "./query/query.js";
import type { Retriever } from "./retriever.js";

/** Finds files by the query's words, and by the names, paths, stack frames and quotations in it. */
export const keyword: Retriever = async (search) => {
  const { corpus, query, findings, targets } = search;
  const matches = await corpus.candidates({
    readings: READINGS.map((reading) => query.terms[reading]),
    names: [...query.names.keys()],
    among: { files: findings.scope, targets },
  });
  matchPaths(search);
  const readers = [
    matchWords(search, matches),
    matchNames(search, matches),
    matchLocations(search),
    await matchQuotes(search),
  ];
  matchFileNames(search, matches.rarity);
  return {
    async read(page): Promise<void> {
      for (const read of readers) await read(page);
    },
    follow: (leads) => followNames(search, leads),
  };
};
