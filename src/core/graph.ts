import type { Role } from "./uses.js";

/** `resolved` follows imports, scopes and declared types. `guessed` goes by the name alone. */
export type Confidence = "resolved" | "guessed";

/** A file, or with `symbol` one of its outline's symbols. Of overloads it is the first. */
export interface Place {
  path: string;
  symbol?: number;
}

/** One mention, in one file, of something that the corpus defines. */
export interface Mention {
  line: number;
  kind: Role | "type" | "import";
  confidence: Confidence;
  target: Place;
}

/** What one of a file's imports names. Outside the corpus, that is no file. */
export interface ResolvedImport {
  paths: string[];
  confidence: Confidence;
}

/** One file's dependence on another. */
export interface Link {
  path: string;
  /** The number of mentions behind it. */
  weight: number;
  confidence: Confidence;
}

/** What refers to what, among the files of one corpus. */
export interface Graph {
  /** False when it covers only the files that were asked about. */
  readonly isComplete: boolean;
  /** One for each of the outline's imports. */
  importsOf(path: string): Promise<ResolvedImport[]>;
  mentionsIn(path: string): Promise<Mention[]>;
  /** The other files that this one imports or whose symbols it uses, the heaviest first. */
  dependenciesOf(path: string): Link[];
  dependentsOf(path: string): Link[];
  /** For each of the outline's symbols, how often it is mentioned, and whether a test does so. */
  usageOf(path: string): { references: number; isTested: boolean }[];
  /** The file's PageRank. The average is 1. */
  centralityOf(path: string): number;
}
