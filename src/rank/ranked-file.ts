import type { RetrieverName } from "../config/names.js";
import type { CorpusFile } from "../core/files.js";
import type { Outline } from "../core/outline.js";
import type { CandidateFile } from "../retrieve/candidate-file.js";
import type { RankedChunk } from "./chunk-scores.js";
import type { Signal } from "./weights.js";

export interface ScoredFile {
  file: CorpusFile;
  /** The sum of the file's signals. Scores are log-odds, so a lead of 1 means odds of about e to 1. */
  score: number;
  signals: Signal[];
  /** The retrievers that found the file. */
  retrievers: RetrieverName[];
  /** All chunks of the file, in the outline's order. */
  chunks: RankedChunk[];
}

/** The second ranking stage's result for a file. That stage runs only for tasks that ask for a change. */
export interface ChangeVerdict {
  /** The probability that the change edits the file. */
  likelihood: number;
  /** The second stage's contribution to the file's score. */
  signal: Signal;
  /** A few words on how the file relates to one of the best files. */
  tie?: string;
}

export interface RankedCandidate extends ScoredFile {
  change?: ChangeVerdict;
  /** Holds the file's id and features. */
  candidate: CandidateFile;
  /** The probability that this is the wanted file. The files of one answer add up to 1. */
  probability: number;
}

export interface RankedFile extends Omit<RankedCandidate, "candidate"> {
  outline: Outline;
}
