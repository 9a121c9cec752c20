export interface Hunk {
  /** The number that the hunk's first line has, or would have, in the old and the new version. */
  oldStart: number;
  newStart: number;
  /** Each line starts with a space, `+` or `-`, or is git's `\\ No newline at end of file`. */
  lines: string[];
}

export interface ChangedFile {
  path: string;
  /** Set when the file was renamed. */
  oldPath?: string;
  status: "added" | "modified" | "deleted" | "renamed";
  additions: number;
  deletions: number;
  binary: boolean;
  /** Describes a change that the lines do not show, such as a new mode, or says why there are no lines. */
  note?: string;
}

/** A line of a hunk that holds a secret, or part of one. */
export interface DiffSecret {
  hunk: number;
  index: number;
  kind: string;
  /** Where the secret starts in its file. */
  line: number;
  /** The hunk's line with the secret redacted. */
  redacted: string;
}

export interface FileDiff extends ChangedFile {
  /** For a large change, only the first hunks are kept. */
  hunks: Hunk[];
  /** Set when the complete files were scanned for secrets, since a hunk can start in the middle of a key. */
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
  /** The number of changed files that the ignore rules exclude from the diff. */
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

/** What to review. The default is the current branch and its uncommitted work. */
export interface ReviewTarget {
  /** A branch, or a range `A..B`. */
  base?: string;
  commit?: string;
  staged?: boolean;
}

export interface Comparison {
  /** Such as "the working tree against its merge base with main". */
  description: string;
  /** The commit on the older side. It is absent if there is no earlier commit. */
  from?: string;
  to: "working tree" | "staged" | "commit";
  /** The last commit of the newer side. */
  head?: string;
  warnings: string[];
}
