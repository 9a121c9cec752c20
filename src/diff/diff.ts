export interface Hunk {
  /** The numbers that its first line has, or would have, in the two versions. */
  oldStart: number;
  newStart: number;
  /** Each starts with a space, `+` or `-`, or is git's `\\ No newline at end of file`. */
  lines: string[];
}

export interface ChangedFile {
  path: string;
  /** Set when it was renamed. */
  oldPath?: string;
  status: "added" | "modified" | "deleted" | "renamed";
  additions: number;
  deletions: number;
  binary: boolean;
  /** What its lines do not show, such as a new mode, or why it has none. */
  note?: string;
}

/** A line of a hunk that holds a secret, or part of one. */
export interface DiffSecret {
  hunk: number;
  index: number;
  kind: string;
  /** Where the secret starts in its file. */
  line: number;
  /** The hunk's line without it. */
  redacted: string;
}

export interface FileDiff extends ChangedFile {
  /** Of a large change, only the first. */
  hunks: Hunk[];
  /** Set when the whole files were searched for them. A hunk alone can start in the middle of a key. */
  secrets?: DiffSecret[];
}

export interface DiffStats {
  files: number;
  additions: number;
  deletions: number;
}

export interface Diff {
  /** Sorted by path. */
  files: FileDiff[];
  /** How many changed files the ignore rules keep out of it. */
  ignored: number;
  warnings: string[];
}

export interface CommitInfo {
  id: string;
  author: string;
  /** ISO 8601. */
  date: string;
  subject: string;
  body: string;
}

/** What to review. With none of these, the current branch and its uncommitted work. */
export interface ReviewTarget {
  /** A branch, or a range `A..B`. */
  base?: string;
  commit?: string;
  staged?: boolean;
}

export interface Comparison {
  /** Such as "the working tree against its merge base with main". */
  description: string;
  /** A commit. Absent where there is none before. */
  from?: string;
  to: "working tree" | "staged" | "commit";
  /** The last commit of the newer side. */
  head?: string;
  warnings: string[];
}
