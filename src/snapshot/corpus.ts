import type { Activity, LineCount } from "../core/activity.js";
import type { FromFolder } from "../core/current-folder.js";
import type { CorpusFile, FileId, FileRef, PathVerdict, Skip } from "../core/files.js";
import type { Outline } from "../core/outline.js";
import type { Graph } from "../graph/graph.js";
import type { DocumentFeatures } from "./features.js";
import type { FileTable } from "./file-table.js";
import type { History } from "./history.js";
import type { MeaningQuery, Nearness } from "./meaning.js";

/** Several variants of one query, such as all of it and its first line, which are scored in one pass. */
export interface TermQuery {
  /** For each variant, its search terms and their weights. */
  variants: readonly ReadonlyMap<string, number>[];
  /** Words that may be the exact name of a symbol, folded by `foldName`. */
  names: readonly string[];
  /** Set when the `names` measure will not be asked for. */
  isTextOnly?: boolean;
  /** Terms that more chunks than this have are left out. */
  maxChunks?: number;
  /**
   * Given with a request's own words: the files that it may choose from, and the paths that it names or has open.
   * A corpus that is far from indexed may then answer this and all later calls from the likeliest files alone.
   */
  among?: { files: readonly CorpusFile[]; targets: readonly string[] };
}

/**
 * How a file can match one variant. Scores are raw, and comparable only within that variant.
 *
 * - `bestChunk`, `text` and `names` are BM25: of its best chunk, of all its text, and of the names it defines.
 * - `density` is like `text`, but with no limit to what a repeated term adds, and by source files alone.
 * - `share` is the sum, over the terms, of its share of all that term's occurrences in source files.
 */
export type TermMeasure = "bestChunk" | "text" | "names" | "density" | "share";

/** How one term is spread over the files. */
export interface TermProfile {
  /** For each file that was asked about, the term's `density`, without its rarity. */
  densities: Float64Array;
  /** The mean density among the source files that have the term. */
  burstiness: number;
  /** Whether it is a word of some symbol's name. */
  isInNames: boolean;
}

/** In columns, since a common word matches most of 100,000 files. */
export interface TermMatches {
  /** All of the table's files, and in order the ids of those that match. */
  files: readonly CorpusFile[];
  matched: Int32Array;
  /** One score for each of `matched`. They must not be changed. */
  scores(variant: number, measure: TermMeasure): Float64Array;
  /** BM25 of each of the outline's chunks. Empty when none matches. */
  chunksOf(file: FileId, variant: number): ArrayLike<number>;
  /** Those of the query's terms that one chunk of a file has. */
  termsIn(file: FileId, chunk: number): string[];
  /** In order, the files that define one of the query's names. Each call looks it up. */
  definersOf(name: string): readonly FileId[];
  /** For each term that some file has, its inverse frequency among chunks. */
  rarity: ReadonlyMap<string, number>;
  /** For one of the query's terms. */
  profileOf(term: string, files: readonly FileId[]): TermProfile;
  /** Whether only some of the files were searched, so that a term without a rarity may still occur. */
  isSampled: boolean;
}

/** For an answer that should not wait for a large repository to be parsed. */
export interface GraphOptions {
  /** The files that the graph is limited to when more than `maxParseBytes` would have to be parsed. */
  focus?: readonly FileRef[];
  maxParseBytes?: number;
}

/**
 * A fixed set of files that retrieval and packing read through, so that they know nothing of disks,
 * git or SQL. Ignored files are not in it.
 */
export interface Corpus extends FromFolder {
  /** Every text file, sorted by path. */
  files(): Promise<readonly CorpusFile[]>;
  /** The same files by id, with what their paths say. */
  table(): Promise<FileTable>;
  skipped(): Promise<readonly Skip[]>;
  explain(file: FileRef): Promise<PathVerdict>;
  /** Decoded, with `\n` line ends. */
  text(file: FileRef): Promise<string>;
  /** One outline for each file, in the same order. */
  outlines(files: readonly FileRef[]): Promise<Outline[]>;
  /** What ranking reads of each of these files, which a search has found. */
  features(files: readonly FileId[]): Promise<DocumentFeatures[]>;
  /** Whether an answer that is in a hurry would have to parse the file for its features. */
  isCostly?(id: FileId): boolean;
  candidates(query: TermQuery): Promise<TermMatches>;
  /** Undefined when there are no vectors to go by, which the corpus has warned of. */
  nearest(query: MeaningQuery): Promise<Nearness | "off" | undefined>;
  /** In path order, the files that may hold all of these, in any case. None that does is left out. */
  mayContain(literals: readonly string[]): Promise<readonly CorpusFile[]>;
  graph(options?: GraphOptions): Promise<Graph>;
  /** `files` are sorted by path. */
  activity(files: readonly FileRef[]): Promise<Activity>;
  /** The latest commits that lead to these files, newest first, without merges. Empty outside git. */
  history(): Promise<History>;
  /** For these commits of `history`, one count for each of their paths. A commit that cannot be read is absent. */
  linesChanged(ids: readonly string[]): Promise<ReadonlyMap<string, readonly LineCount[]>>;
}
