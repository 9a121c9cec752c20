import type { CorpusFile, FileId, Skip } from "../core/files.js";
import { trigramsIn } from "../text/trigram-filter.js";
import type { TermMatches, TermQuery } from "./corpus.js";
import { type DocumentMap, NONE } from "./documents.js";
import { DocumentFeatures } from "./features.js";
import type { FileTable } from "./file-table.js";
import { Matches } from "./postings/matches.js";
import type { Sampling, Statistics } from "./postings/statistics.js";
import { scaled, statisticsOf } from "./postings/statistics.js";
import type { Segment } from "./segment.js";
import { FILTER_WIDTHS, TrigramMatrix } from "./trigrams.js";

/**
 * An immutable table of files, with the segments that hold their documents. Every method is a pure function of that
 * data. The working tree, a commit, a first answer's sample and the team index's candidates are all snapshots.
 */
export class Snapshot {
  #statistics: Statistics | undefined;

  constructor(
    readonly table: FileTable,
    readonly documents: DocumentMap<Segment>,
  ) {}

  /** Only this snapshot's documents count towards the statistics, so scores equal those of a fresh index. */
  search(query: TermQuery, sampling?: Sampling): TermMatches {
    this.#statistics ??= statisticsOf(this.table, this.documents);
    return new Matches(this.table, this.documents, scaled(this.#statistics, sampling), query);
  }

  /** Undefined for a file that is not indexed. */
  featuresOf(file: FileId): DocumentFeatures | undefined {
    const found = this.documents.locate(file);
    return found && new DocumentFeatures(found.segment.featuresOf(found.document));
  }

  /** Returns the files that may contain all these texts, ignoring case. Unindexed files are always included. */
  mayContain(literals: readonly string[]): readonly CorpusFile[] {
    const { table, documents } = this;
    const hashes = trigramsIn(literals);
    if (hashes.length === 0) return table.files;
    const found = [...documents.missing];
    for (const { segment, files } of documents.used) {
      for (const width of FILTER_WIDTHS) {
        TrigramMatrix.read(segment.file, width).forEachMatch(segment.file, hashes, (document) => {
          if (files[document] !== NONE) found.push(files[document] as number);
        });
      }
    }
    return documents.keys.withCopies(found).map((file) => table.at(file));
  }

  /** The indexed files that did not parse cleanly, by path. */
  partlyParsed(): Skip[] {
    const reasons = new Map<FileId, string>();
    for (const { segment, files } of this.documents.used)
      for (const [document, reason] of segment.problems)
        if (files[document] !== NONE) reasons.set(files[document] as number, reason);
    return this.documents.keys.withCopies([...reasons.keys()]).map((file) => ({
      path: this.table.at(file).path,
      reason: reasons.get(this.documents.keys.originals[file] as number) as string,
    }));
  }
}
