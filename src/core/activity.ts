/** What has lately happened to some files of a corpus. */
export interface Activity {
  /** Milliseconds since each file last changed. Absent where that is unknown, or long ago. */
  ages: ReadonlyMap<string, number>;
  /** Those that are new, or differ from the commit that the working tree is on. Sorted. */
  uncommitted: readonly string[];
  branch?: string;
}

/** What a commit did to one file. */
export interface LineCount {
  path: string;
  added: number;
  removed: number;
}

/** A commit, and the files that it changed. */
export interface Change {
  id: string;
  /** When it was committed, in milliseconds. */
  time: number;
  author: string;
  subject: string;
  /** The start of the rest of its message. */
  body: string;
  /** By the names they have now. Some may be gone, or ignored. */
  paths: readonly string[];
}
