/** A file's index in its snapshot's sorted file table. */
export type FileId = number;

export interface FileRef {
  /** Which repository holds the file. Empty for the local workspace. */
  repo: string;
  /** Relative to the root, with forward slashes. In the team index it starts with `repo`: see `teamPath`. */
  path: string;
}

/** The hash may be a getter, which a spread would drop. Declaring it in a class makes the compiler report that. */
export declare class Hashed {
  /** The SHA-256 of the file's bytes. */
  get hash(): string;
}

export interface CorpusFile extends FileRef, Hashed {
  size: number;
  language: string;
  /** Set when the bytes are not UTF-8. */
  encoding?: string;
}

/** A path that the ignore rules allow but that could not be used. */
export interface Skip {
  path: string;
  reason: string;
}

/** Whether a skipped path may hold code. If so, no answer can claim to have seen all the code. */
export function mayHideCode({ reason }: Skip): boolean {
  return /^(too large|unreadable|submodule|outside the sparse)/.test(reason);
}

/** The `source` of the ignore rule that excludes the folder holding `user.db`. */
export const DATA_FOLDER = "repobrief's data folder";

/** Whether a path is part of a corpus, and what decided that. */
export interface PathVerdict {
  path: string;
  status: "included" | "ignored" | "skipped" | "missing";
  reason: string;
  /** The deciding line, when a rule decided. `source` is a file or the name of a built-in list. */
  rule?: { source: string; line?: number; pattern: string };
}

/** A folder with all these entries is a git directory, such as a bare repository, whatever its name. */
export const GIT_FOLDER_ENTRIES: readonly string[] = ["HEAD", "objects", "refs"];
