import { join } from "node:path";
import { getOrCreate, groupBy, sum } from "../../core/collections.js";
import { unlessSystemError } from "../../core/errors.js";
import { baseName } from "../../core/paths.js";
import type { Steps } from "../../core/steps.js";
import { readPart } from "../file-bytes.js";
import { readBlobs } from "./blobs.js";
import type { Side } from "./diff/changed-paths.js";

/** One version of a file, with its path. */
export type Version = Partial<Side> & { path: string };

interface Sample {
  path: string;
  name: string;
  size: number;
  /** The distinct lines at the file's start. Absent for a blob that was too large to read. */
  lines?: string[];
  /** The total length of `lines`. */
  weight: number;
}

const SAMPLE_BYTES = 64 * 1024;
const MAX_BLOB_BYTES = 64 * 1024 * 1024;

/**
 * Returns the paths of the `versions` that are one of `others` under another name. As in git,
 * half of the content must match. With the same base name, half of the version alone is
 * enough. For a file too large to read, the same name or size is enough.
 *
 * Git's own rename detection is not used, because it cannot see untracked files and would
 * need copies of ignored files.
 */
export function* findMoved(
  root: string,
  versions: readonly Version[],
  others: readonly Version[],
): Steps<string[]> {
  if (versions.length === 0 || others.length === 0) return [];
  const samples = yield* samplesOf(root, others);
  const unread = samples.filter(({ lines }) => !lines);
  const samplesByLine = new Map<string, Sample[]>();
  for (const other of samples)
    for (const line of other.lines ?? []) getOrCreate(samplesByLine, line, () => []).push(other);

  const moved: string[] = [];
  for (const { path, name, size, lines, weight } of yield* samplesOf(root, versions)) {
    yield;
    const shared = new Map<Sample, number>();
    for (const line of lines ?? [])
      for (const other of samplesByLine.get(line) ?? [])
        shared.set(other, (shared.get(other) ?? 0) + line.length);
    const isAlike = [...shared].some(
      ([other, common]) => common * 2 >= (other.name === name ? weight : Math.max(weight, other.weight)),
    );
    const isSuspect = (lines ? unread : samples).some((other) => other.name === name || other.size === size);
    if (isAlike || isSuspect) moved.push(path);
  }
  return moved;
}

/** A version that the clone lacks, or that cannot be read, has no sample. */
function* samplesOf(root: string, versions: readonly Version[]): Steps<Sample[]> {
  const samples: Sample[] = [];
  for (const [repository, group] of groupBy(versions, (each) => each.repository ?? "")) {
    const ids = group.flatMap(({ objectId = "", size }) => (size === undefined ? objectId : []));
    const blobs = yield* readBlobs(join(root, repository), ids, MAX_BLOB_BYTES);
    for (const { path, objectId = "", size } of group) {
      yield;
      const read =
        size === undefined
          ? blobs.get(objectId)
          : unlessSystemError(() => ({
              size,
              bytes: readPart(join(root, path), 0, Math.min(size, SAMPLE_BYTES)),
            }));
      if (!read) continue;
      const lines = read.bytes && linesOf(read.bytes);
      samples.push({
        path,
        name: baseName(path),
        size: read.size,
        lines,
        weight: sum(lines ?? [], ({ length }) => length),
      });
    }
  }
  return samples;
}

function linesOf(bytes: Buffer): string[] {
  const lines = bytes.toString("latin1", 0, SAMPLE_BYTES).split(/[\r\n]/);
  return [...new Set(lines)].filter((line) => /[\w\x80-\xff]/.test(line));
}
