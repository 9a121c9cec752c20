import type { CorpusFile } from "../core/files.js";
import { indexOfPath } from "../core/lists.js";
import type { TermMatches } from "../snapshot/corpus.js";
import type { Matches } from "../store/postings/scoring.js";

/** The store's matches, with the files that their indexes stand for. */
export function termMatchesOf(files: readonly CorpusFile[], matches: Matches): TermMatches {
  return {
    files,
    matched: matches.matched,
    definers: matches.definers,
    rarity: matches.rarity,
    scores: (reading, measure) => matches.scores(reading, measure),
    chunksOf({ path }, reading): ArrayLike<number> {
      const index = indexOfPath(files, path);
      return index === undefined ? [] : matches.chunksOf(index, reading);
    },
  };
}
