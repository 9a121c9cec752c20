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
  /** The request's filter on chunks. Its filter on files is already applied in `findings.scope`. */
  acceptsChunk?: MeaningQuery["acceptsChunk"];
  /** Whether no other retriever runs. */
  isAlone: boolean;
  run: Run;
}

/** One of the best files so far, which a retriever uses to find related files. */
export interface Seed {
  id: FileId;
  file: CorpusFile;
  candidate: CandidateFile;
  /** The file's best chunks. Their probabilities add up to 1. */
  chunks: readonly { index: number; text: string; probability: number }[];
  /** What each signal adds to the file's score so far. */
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
  /** The BM25 of the commit's message, scaled so that the best commit has 1. */
  score: number;
}

/** A step that measures signals. It is given each file only once. */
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

/** How much of a query occurs in the workspace. */
export interface WordCoverage {
  /** The distinctive words that occur nowhere, names first. */
  unmatched: string[];
  /** How many of the unmatched words are written like identifiers. */
  unmatchedNames: number;
  /** The unmatched words' share of the first line, weighted by rarity. */
  unmatchedShare: number;
  /** Roughly the BM25 of a text that has each of the query's words once. */
  worth: number;
}

/** The later steps of a retriever's search. */
export interface Retrieval extends Measurers {
  /** Finds and measures the files related to the seeds. It may return a further step for measuring chunks. */
  follow?(seeds: Seeds): Promise<Measurer | undefined> | Measurer | undefined;
  /** Visits the files that are tied to the seed at this path. It is used only for tasks that ask for a change. */
  findTies?(path: string, visit: TieVisitor): void;
  /** Adds the second stage's inputs for these files, which are ordered best first. */
  measureForChange?(candidates: readonly CandidateFile[], measures: Measures): void;
  coverage?(): WordCoverage;
  /** Returns the query terms that occur in one chunk of a file. */
  termsIn?(file: FileId, chunk: number): string[];
  /** An input of the confidence: how much closer in meaning the nearest code is than usual. */
  excessNearness?: number;
  /** The similar commits, best first. Each lists only its paths that are in scope. */
  commits?: readonly ScoredChange[];
}

/** Records in `search.findings` the files that the query leads to, and what it measures of them. */
export type Retriever = (search: Search) => Promise<Retrieval>;

/** Makes a step from a synchronous function that measures one file. */
export function eachFile(measure: (candidate: CandidateFile) => void): Measurer {
  return (candidates) => {
    for (const candidate of candidates) measure(candidate);
  };
}
