import type { CorpusFile } from "../core/files.js";
import { indexOfPath } from "../core/lists.js";
import type { TermMatches } from "../snapshot/corpus.js";
import type { FileTable } from "../snapshot/file-table.js";
import type { Matches } from "../store/postings/scoring.js";

/** The matches among some of a table's files, by their ids in it. */
export function termMatchesOf(table: FileTable, files: readonly CorpusFile[], matches: Matches): TermMatches {
  const idOf = (index: number): number =>
    files === table.files ? index : (table.idOf((files[index] as CorpusFile).path) as number);
  return {
    files: table.files,
    matched: matches.matched.map(idOf),
    definers: new Map(Array.from(matches.definers, ([name, indexes]) => [name, indexes.map(idOf)])),
    rarity: matches.rarity,
    scores: (reading, measure) => matches.scores(reading, measure),
    chunksOf(id, reading): ArrayLike<number> {
      const index = files === table.files ? id : indexOfPath(files, table.at(id).path);
      return index === undefined ? [] : matches.chunksOf(index, reading);
    },
  };
}
