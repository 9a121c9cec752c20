import type { Activity, Change } from "../core/activity.js";
import type { CorpusFile, FileId } from "../core/files.js";
import type { Run } from "../core/run.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { MeaningQuery } from "../snapshot/meaning.js";
import type { Findings } from "./findings.js";
import type { Page } from "./page.js";
import type { Query } from "./query/query.js";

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
  /** The request's filter on chunks. That on files has left `findings.scope`. */
  acceptsChunk?: MeaningQuery["acceptsChunk"];
  /** Whether no other retriever runs. */
  isAlone: boolean;
  run: Run;
}

/** One of the best files so far. */
export interface Lead {
  id: FileId;
  file: CorpusFile;
  page: Page;
  /** Its best chunks, each with its index and its chance against the others. */
  chunks: readonly { index: number; chance: number }[];
  /** What each signal adds to its score so far. */
  signals: readonly { name: string; value: number }[];
  /** Its share of the belief that the search has placed in files, from 0 to 1. */
  chance: number;
}

/** The best files, and apart from them the tests that match best. */
export interface Leads {
  files: readonly Lead[];
  tests: readonly Lead[];
}

export interface ScoredChange extends Change {
  /** BM25 of its message, where the best has 1. */
  score: number;
}

export type Reader = (page: Page) => void | Promise<void>;

/** The later steps of a retriever's search. */
export interface Retrieval {
  /** Measures a file that has ranked well, from its text and outline. */
  read?: Reader;
  /** Finds and measures what the best files lead to. It may give one more step to take on each file that is read. */
  follow?(leads: Leads): Promise<Reader | undefined> | Reader | undefined;
  /** Best first, each with only those of its paths that are in scope. */
  commits?: readonly ScoredChange[];
}

/** Records in `search.findings` the files that the query leads to, and what it measures of them. */
export type Retriever = (search: Search) => Promise<Retrieval>;
