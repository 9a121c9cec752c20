import type { Change } from "../core/activity.js";
import { type BlockFile, type BlockWriter, int32Of, textOf } from "../core/blocks.js";
import { StringTable } from "../core/string-table.js";
import { bucketOf, commitKey, ENTRY_FIELDS, hashOfKey } from "./history-keys.js";

/** Lists packed into one array. List `i` is in `values`, from `starts[i]` up to `starts[i + 1]`. */
export interface Adjacency {
  starts: Int32Array;
  values: Int32Array;
}

/** The commits that have a key, in no order, and its count in each. */
export interface CommitPostings {
  commits: Int32Array;
  counts: Int32Array;
}

export interface HistoryTotals {
  commits: number;
  /** The sum of `lengths`. */
  length: number;
  /** The number of paths that have a document, and the sum of `pathLengths`. */
  describedPaths: number;
  pathLength: number;
}

/** Keeps the blocks that a search derives from a history and the files in scope. */
export interface ScopeCache {
  get(scopeKey: () => string, derive: () => (writer: BlockWriter) => void): BlockFile;
}

export type CommitRecord = [id: string, time: number, author: string, subject: string, body: string];

/**
 * The latest commits that lead to a snapshot, without merges. A commit is identified by its age, which is the number of
 * newer commits. A path is identified by its index in `paths`. Each block is read on first use.
 */
export class History {
  readonly totals: HistoryTotals;
  #paths: StringTable | undefined;
  #changes: readonly Change[] | undefined;

  constructor(
    readonly file: BlockFile,
    readonly scopeCache?: ScopeCache,
  ) {
    this.totals = file.json<HistoryTotals>("totals");
  }

  get length(): number {
    return this.totals.commits;
  }

  /** The sorted paths, under their current names. Some may be deleted or ignored. */
  get paths(): StringTable {
    this.#paths ??= new StringTable(this.file, "paths");
    return this.#paths;
  }

  get pathsByCommit(): Adjacency {
    return { starts: this.file.int32("commit starts"), values: this.file.int32("commit paths") };
  }

  /** Each list is newest first. */
  get commitsByPath(): Adjacency {
    return { starts: this.file.int32("path starts"), values: this.file.int32("path commits") };
  }

  /** By commit, the length of its message. */
  get lengths(): Int32Array {
    return this.file.int32("lengths");
  }

  /** By path, the length of its document: the messages of its commits, taken together. */
  get pathLengths(): Int32Array {
    return this.file.int32("path lengths");
  }

  /** Every commit as an object, newest first. The list is large and slow to build, so no search uses it. */
  get changes(): readonly Change[] {
    this.#changes ??= this.latest(this.length);
    return this.#changes;
  }

  latest(count: number): Change[] {
    return Array.from({ length: Math.min(count, this.length) }, (_, commit) => this.at(commit));
  }

  at(commit: number): Change {
    const [id, time, author, subject, body] = this.#recordOf(commit);
    const paths = Array.from(listAt(this.pathsByCommit, commit), (path) => this.paths.at(path));
    return { id, time, author, subject, body, paths };
  }

  authorOf(commit: number): string {
    return this.#recordOf(commit)[2];
  }

  /** Returns a key's postings. Keys are hashed, so a collision can add commits that lack the key. */
  postings(key: string): CommitPostings {
    const hash = hashOfKey(key);
    const entries = int32Of(this.file.records("postings").at(bucketOf(hash)));
    const commits = new Int32Array(entries.length / ENTRY_FIELDS);
    const counts = new Int32Array(commits.length);
    let found = 0;
    for (let at = 0; at < entries.length; at += ENTRY_FIELDS) {
      if (entries[at] !== hash) continue;
      commits[found] = entries[at + 1] as number;
      counts[found++] = entries[at + 2] as number;
    }
    return { commits: commits.subarray(0, found), counts: counts.subarray(0, found) };
  }

  /** The commits that have any of these keys, newest first. */
  commitsWith(keys: Iterable<string>): number[] {
    return newestFirst(Array.from(keys, (key) => this.postings(key).commits));
  }

  /** The commits that changed a path, newest first. */
  commitsTo(path: string): Int32Array {
    const index = this.paths.indexOf(path);
    return index < 0 ? new Int32Array(0) : listAt(this.commitsByPath, index);
  }

  /** The commits that changed any of these paths, newest first. */
  changesTo(paths: Iterable<string>): Change[] {
    return newestFirst(Array.from(paths, (path) => this.commitsTo(path))).map((commit) => this.at(commit));
  }

  /** The commits that have these full hashes, newest first. */
  withIds(ids: readonly string[]): Change[] {
    return this.commitsWith(ids.map(commitKey))
      .map((commit) => this.at(commit))
      .filter(({ id }) => ids.includes(id));
  }

  #recordOf(commit: number): CommitRecord {
    return JSON.parse(textOf(this.file.records("commits").at(commit))) as CommitRecord;
  }
}

export function listAt({ starts, values }: Adjacency, item: number): Int32Array {
  return values.subarray(starts[item], starts[item + 1]);
}

function newestFirst(lists: readonly Int32Array[]): number[] {
  return [...new Set(lists.flatMap((list) => [...list]))].sort((a, b) => a - b);
}
