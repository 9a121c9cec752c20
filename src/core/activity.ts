/** Recent changes to the files of a corpus. */
export interface Activity {
  /** Milliseconds since each file last changed. A file is absent if that time is unknown or long ago. */
  ages: ReadonlyMap<string, number>;
  /** The sorted paths of files that are new or differ from `HEAD`. */
  uncommitted: readonly string[];
  branch?: string;
}

/** The number of lines that a commit added to and removed from one file. */
export interface LineCount {
  path: string;
  added: number;
  removed: number;
}

/** A commit, and the files that it changed. */
export interface Change {
  id: string;
  /** The commit time, in milliseconds since the epoch. */
  time: number;
  author: string;
  subject: string;
  /** The start of the commit message's body. */
  body: string;
  /** The changed files, under their current names. Some may since have been deleted or ignored. */
  paths: readonly string[];
}
