import type { Activity, Change } from "../core/activity.js";
import type { CorpusFile, FileId } from "../core/files.js";
import type { Run } from "../core/run.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { MeaningQuery } from "../snapshot/meaning.js";
import type { CandidateFile } from "./candidate-file.js";
import type { Findings } from "./findings.js";
import type { Query } from "./query/query.js";
import type { TieVisitor } from "./ties.js";

export interface OpenFile {
  path: string;
  /** Where the cursor is. */
  line?: number;
}

/** What a retriever has to work with. */
export interface Search {
  corpus: Corpus;
  query: Query;
  findings: Findings;
  activity: Activity;
  open: readonly OpenFile[];
  /** The paths that are named or open. */
  targets: readonly string[];
  /** The request's filter on chunks. Its filter on files has made `findings.scope`. */
  acceptsChunk?: MeaningQuery["acceptsChunk"];
  /** Whether no other retriever runs. */
  isAlone: boolean;
  run: Run;
}

/** A seed result: one of the best files so far, from which the search goes on. */
export interface Seed {
  id: FileId;
  file: CorpusFile;
  candidate: CandidateFile;
  /** Its best chunks, each with its probability among these. */
  chunks: readonly { index: number; text: string; probability: number }[];
  /** What each signal adds to its score so far. */
  signals: readonly { name: string; value: number }[];
  /** The probability that this seed is the file wanted. */
  probability: number;
}

/** The best files, and apart from them the tests that match best. */
export interface Seeds {
  files: readonly Seed[];
  tests: readonly Seed[];
}

export interface ScoredChange extends Change {
  /** BM25 of its message, where the best has 1. */
  score: number;
}

/** One step of measuring, which sees each file once. */
export type Measurer = (candidates: readonly CandidateFile[]) => void | Promise<void>;

/** What a retriever measures of the shortlist. */
export interface Measurers {
  /** Sees every file on the shortlist, and may change its score. It reads features, and never text. */
  measureFiles?: Measurer;
  /** Sees only the files whose chunks are ranked, and must leave the files' scores alone. */
  measureChunks?: Measurer;
}

/** Columns by name, each with a value for every item of some list. */
export type Measures = Map<string, ArrayLike<number>>;

/** How much of a query the workspace has words for. */
export interface WordCoverage {
  /** The distinctive words that occur nowhere, names first. */
  unmatched: string[];
  /** How many of them are written as names are. */
  unmatchedNames: number;
  /** Their share of the first line, where rare words count for more. */
  unmatchedShare: number;
  /** About the BM25 of a text that had each of the query's words once. */
  worth: number;
}

/** The later steps of a retriever's search. */
export interface Retrieval extends Measurers {
  /** Finds and measures what the seeds lead to. The result is one more step to take on chunks. */
  follow?(seeds: Seeds): Promise<Measurer | undefined> | Measurer | undefined;
  /** For a change: visits the files that are tied to the seed at this path. */
  findTies?(path: string, visit: TieVisitor): void;
  /** For a change: adds what the second stage reads of these files, which are best first. */
  measureForChange?(candidates: readonly CandidateFile[], measures: Measures): void;
  coverage?(): WordCoverage;
  /** Those of the query's terms that one chunk of a file has. */
  termsIn?(file: FileId, chunk: number): string[];
  /** Best first, each with only those of its paths that are in scope. */
  commits?: readonly ScoredChange[];
}

/** Records in `search.findings` the files that the query leads to, and what it measures of them. */
export type Retriever = (search: Search) => Promise<Retrieval>;

/** A step that measures the files one by one, and waits for nothing. */
export function eachFile(measure: (candidate: CandidateFile) => void): Measurer {
  return (candidates) => {
    for (const candidate of candidates) measure(candidate);
  };
}
