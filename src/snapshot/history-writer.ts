import type { Change } from "../core/activity.js";
import { type BlockWriter, blocksInMemory, int32Of } from "../core/blocks.js";
import { getOrCreate, sum } from "../core/collections.js";
import { NumberList } from "../core/numbers.js";
import { StringTable } from "../core/string-table.js";
import { knownTerms } from "../text/known-terms.js";
import { type Adjacency, type CommitRecord, History, type HistoryTotals } from "./history.js";
import {
  authorKey,
  BUCKETS,
  bucketOf,
  commitKey,
  ENTRY_FIELDS,
  hashOfKey,
  MAX_DESCRIBED_PATHS,
  SUBJECT_WORD,
  ticketKeys,
} from "./history-keys.js";

/** A commit that an earlier history has already indexed. Its paths may have been renamed since. */
export interface KnownCommit {
  earlierAge: number;
  paths: readonly string[];
}

type Commits = readonly (Change | KnownCommit)[];

/** A word of a commit's body counts for less than a word of its subject. */
const BODY_WORD = 0.3 * SUBJECT_WORD;

/** `changes` are newest first. */
export function historyInMemory(changes: readonly Change[]): History {
  return new History(blocksInMemory((writer) => writeHistory(writer, changes)));
}

/** Writes a history of `commits`, newest first. Known commits are copied from `earlier`, not tokenised again. */
export function writeHistory(writer: BlockWriter, commits: Commits, earlier?: History): void {
  const lengths = writePostings(writer, commits, earlier);
  const records = earlier?.file.records("commits");
  writer.addRecords(
    "commits",
    commits.map((commit) => {
      if ("earlierAge" in commit) return records?.at(commit.earlierAge) as Uint8Array;
      const { id, time, author, subject, body } = commit;
      return Buffer.from(JSON.stringify([id, time, author, subject, body] satisfies CommitRecord));
    }),
  );
  writer.add("lengths", lengths);
  const totals = {
    commits: commits.length,
    length: sum(lengths, Number),
    ...writePaths(writer, commits, lengths),
  };
  writer.addJson("totals", totals satisfies HistoryTotals);
}

/** Returns the lengths of the messages. */
function writePostings(writer: BlockWriter, commits: Commits, earlier: History | undefined): Int32Array {
  const lengths = new Int32Array(commits.length);
  const ages = new Int32Array(earlier?.length ?? 0).fill(-1);
  const added = Array.from({ length: BUCKETS }, (): number[] => []);
  for (const [age, commit] of commits.entries()) {
    if ("earlierAge" in commit) {
      ages[commit.earlierAge] = age;
      lengths[age] = earlier?.lengths[commit.earlierAge] as number;
      continue;
    }
    countKeys(commit).forEach((count, hash) => {
      added[bucketOf(hash)]?.push(hash, age, count);
      (lengths[age] as number) += count;
    });
  }
  const [kept, records] = [earlier?.file.records("postings"), writer.startRecords("postings")];
  const bucket = new NumberList();
  for (const [index, entries] of added.entries()) {
    bucket.length = 0;
    for (const value of entries) bucket.push(value);
    if (kept) copyEntries(int32Of(kept.at(index)), ages, bucket);
    records.add(bucket.filled);
  }
  records.end();
  return lengths;
}

/** Counts a commit's keys by their hashes. Keys that are not search terms get a count of 0. */
function countKeys({ id, author, subject, body }: Change): Map<number, number> {
  const counts = new Map<number, number>();
  const add = (keys: readonly string[], count: number): void => {
    for (const hash of keys.map(hashOfKey)) counts.set(hash, (counts.get(hash) ?? 0) + count);
  };
  add(knownTerms(subject), SUBJECT_WORD);
  add(knownTerms(body), BODY_WORD);
  add([commitKey(id), ...ticketKeys(`${subject} ${body}`), ...knownTerms(author).map(authorKey)], 0);
  return counts;
}

/** `ages` has the new age of each earlier commit, or -1 if it is gone. */
function copyEntries(entries: Int32Array, ages: Int32Array, bucket: NumberList): void {
  for (let at = 0; at < entries.length; at += ENTRY_FIELDS) {
    const age = ages[entries[at + 1] as number] as number;
    if (age < 0) continue;
    bucket.push(entries[at] as number);
    bucket.push(age);
    bucket.push(entries[at + 2] as number);
  }
}

function writePaths(
  writer: BlockWriter,
  commits: Commits,
  lengths: Int32Array,
): Pick<HistoryTotals, "describedPaths" | "pathLength"> {
  const agesByPath = new Map<string, number[]>();
  for (const [age, { paths }] of commits.entries()) {
    for (const path of paths) {
      const ages = getOrCreate(agesByPath, path, () => []);
      // After renames, two paths of one commit can have the same name.
      if (ages.at(-1) !== age) ages.push(age);
    }
  }
  const names = [...agesByPath.keys()].sort();
  const indexes = new Map(names.map((path, index) => [path, index]));
  const byCommit = commits.map(({ paths }) => paths.map((path) => indexes.get(path) as number));
  const [pathLengths, described] = [new Int32Array(names.length), new Set<number>()];
  for (const [age, paths] of byCommit.entries()) {
    for (const path of paths.length > MAX_DESCRIBED_PATHS ? [] : paths) {
      (pathLengths[path] as number) += lengths[age] as number;
      described.add(path);
    }
  }
  const [forward, backward] = [flatten(byCommit), flatten(names.map((path) => agesByPath.get(path) ?? []))];
  StringTable.write(writer, "paths", names);
  writer.add("commit starts", forward.starts);
  writer.add("commit paths", forward.values);
  writer.add("path starts", backward.starts);
  writer.add("path commits", backward.values);
  writer.add("path lengths", pathLengths);
  return { describedPaths: described.size, pathLength: sum(pathLengths, Number) };
}

function flatten(lists: readonly (readonly number[])[]): Adjacency {
  const [starts, values] = [new Int32Array(lists.length + 1), new NumberList()];
  for (const [item, list] of lists.entries()) {
    for (const value of list) values.push(value);
    starts[item + 1] = values.length;
  }
  return { starts, values: values.filled };
}
