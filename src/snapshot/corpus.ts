import type { Activity, LineCount } from "../core/activity.js";
import type { FromFolder } from "../core/current-folder.js";
import type { CorpusFile, FileId, FileRef, PathVerdict, Skip } from "../core/files.js";
import type { Outline } from "../core/outline.js";
import type { Graph } from "../graph/graph.js";
import type { DocumentFeatures } from "./features.js";
import type { FileTable } from "./file-table.js";
import type { History } from "./history.js";
import type { MeaningQuery, Nearness } from "./meaning.js";

/** Several variants of one query, such as its whole text and its first line, which are scored in one pass. */
export interface TermQuery {
  /** For each variant, its search terms and their weights. */
  variants: readonly ReadonlyMap<string, number>[];
  /** Words that may be the exact name of a symbol, folded by `foldName`. */
  names: readonly string[];
  /** Set when the `names` measure will not be asked for. */
  isTextOnly?: boolean;
  /** Terms that occur in more chunks than this are left out. */
  maxChunks?: number;
  /**
   * The request's scope and its named or open paths, given only with the request's main query. A corpus that is mostly
   * unindexed may then answer this and all later calls from the likeliest files alone.
   */
  among?: { files: readonly CorpusFile[]; targets: readonly string[] };
}

/** The distinct terms of a query's variants. */
export function termsOfVariants(variants: TermQuery["variants"]): string[] {
  return [...new Set(variants.flatMap((variant) => [...variant.keys()]))];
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

/** The matches of a query. They are held in columns, since a common word can match most of 100,000 files. */
export interface TermMatches {
  /** All of the table's files. `matched` has the ids of those that match, in ascending order. */
  files: readonly CorpusFile[];
  matched: Int32Array;
  /** Returns one score for each of `matched`. The caller must not change the array. */
  scores(variant: number, measure: TermMeasure): Float64Array;
  /** BM25 of each of the outline's chunks. Empty when none matches. */
  chunksOf(file: FileId, variant: number): ArrayLike<number>;
  /** Returns the query terms that occur in one chunk of a file. */
  termsIn(file: FileId, chunk: number): string[];
  /** Returns the sorted ids of the files that define one of the query's names. The result is not cached. */
  definersOf(name: string): readonly FileId[];
  /** For each term that some file has, its inverse frequency among chunks. */
  rarity: ReadonlyMap<string, number>;
  /** Describes how one of the query's terms is distributed. */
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
  /** The same files by id, with the indexes of their paths. */
  table(): Promise<FileTable>;
  skipped(): Promise<readonly Skip[]>;
  explain(file: FileRef): Promise<PathVerdict>;
  /** Returns the decoded text, with `\n` line ends. */
  text(file: FileRef): Promise<string>;
  /** One outline for each file, in the same order. */
  outlines(files: readonly FileRef[]): Promise<Outline[]>;
  /** Returns the ranking features of files that a search has found. */
  features(files: readonly FileId[]): Promise<DocumentFeatures[]>;
  /** Whether loading the file's features would mean parsing it, during a first answer that must be quick. */
  isCostly?(id: FileId): boolean;
  candidates(query: TermQuery): Promise<TermMatches>;
  /** Finds the nearest files by embedding. If there are no vectors, it warns and returns undefined. */
  nearest(query: MeaningQuery): Promise<Nearness | "off" | undefined>;
  /** Returns the files that may contain all these texts, ignoring case, in path order. It misses none. */
  mayContain(literals: readonly string[]): Promise<readonly CorpusFile[]>;
  graph(options?: GraphOptions): Promise<Graph>;
  /** `files` are sorted by path. */
  activity(files: readonly FileRef[]): Promise<Activity>;
  /** The latest commits that lead to these files, newest first, without merges. Empty outside git. */
  history(): Promise<History>;
  /** For these commits of `history`, one count for each of their paths. A commit that cannot be read is absent. */
  linesChanged(ids: readonly string[]): Promise<ReadonlyMap<string, readonly LineCount[]>>;
}
