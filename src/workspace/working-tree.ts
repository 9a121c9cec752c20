import { closeSync, constants, fstatSync, lstatSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { PathVerdict } from "../core/corpus.js";
import { isMissingFile } from "../core/errors.js";
import { byPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import {
  describeContent,
  FileChangedError,
  type FileRecord,
  type FileSet,
  type FileTimes,
  MAX_FILE_BYTES,
  oversizedContent,
  sha256,
  skipsAmong,
} from "./file-set.js";
import { explainVerdict } from "./ignore/explain.js";
import type { Rules } from "./ignore/rules.js";
import { type ListedFile, listFiles, reportUnreadable } from "./list-files.js";

/** An entry of the stat cache. An empty stamp matches no file, so that file is hashed again. */
export interface StampedRecord extends FileRecord {
  stamp: string;
}

export interface WorkingTree extends FileSet {
  records: readonly StampedRecord[];
}

/** FAT's two seconds, and a margin. */
const COARSEST_TICK_MS = 2500;
const MAX_HELD_BYTES = 32 * 1024 * 1024;

/** A second write within one tick of the first leaves the stamp as it was, so a young stamp proves nothing. */
export function canTrustStamp(file: FileTimes, now: number): boolean {
  return now - file.ctimeMs > COARSEST_TICK_MS && Math.abs(now - file.mtimeMs) > COARSEST_TICK_MS;
}

/** Lists the working tree, and hashes the files for which `known` has no matching stamp. */
export async function scanWorkingTree(
  rules: Rules,
  known: ReadonlyMap<string, StampedRecord>,
  run: Run,
): Promise<WorkingTree> {
  // Not the injected clock: this is compared with the file system's.
  const startedAt = Date.now();
  const { files, skipped } = await listFiles(rules, run);
  const records: StampedRecord[] = [];
  const listed = new Map<string, ListedFile>();
  // A file that was just written may be written again before we need it, as a log is.
  const held = new Map<string, Buffer>();
  let heldBytes = 0;

  for (const [index, file] of files.entries()) {
    const { path, location } = file;
    listed.set(path, file);
    const cached = known.get(path);
    if (cached?.stamp === file.stamp) {
      records.push(cached);
      continue;
    }
    await run.pause();
    run.progress("reading", index, files.length);
    try {
      const bytes = file.size > MAX_FILE_BYTES ? undefined : readBounded(location);
      const stamp = canTrustStamp(file, startedAt) ? file.stamp : "";
      records.push({ path, stamp, ...(bytes ? describeContent(bytes) : oversizedContent(file.size)) });
      if (bytes && stamp === "" && heldBytes + bytes.length <= MAX_HELD_BYTES) {
        held.set(path, bytes);
        heldBytes += bytes.length;
      }
    } catch (error) {
      reportUnreadable(skipped, path, error);
    }
  }

  return {
    root: rules.root,
    timesOf: (path) => listed.get(path),
    records,
    skipped: [...skipped, ...skipsAmong(records)].sort(byPath),
    read: async (record) =>
      held.get(record.path) ?? readRecord(record, listed.get(record.path)?.location ?? ""),
    explain: (path) => explainPath(rules, path),
    close: () => held.clear(),
  };
}

/** The flags keep a file that was swapped for a link or a pipe from being followed or waited on. */
function readBounded(location: string): Buffer {
  const descriptor = openSync(location, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stat = fstatSync(descriptor);
    if (!stat.isFile() || stat.size > MAX_FILE_BYTES) throw new Error("it changed while being read");
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function readRecord(record: FileRecord, location: string): Buffer {
  let bytes: Buffer;
  try {
    bytes = readBounded(location);
  } catch (error) {
    // The next scan finds out what became of it, and reports that.
    throw new FileChangedError(record.path, { cause: error });
  }
  if (sha256(bytes) !== record.hash) throw new FileChangedError(record.path);
  return bytes;
}

async function explainPath(rules: Rules, path: string): Promise<PathVerdict> {
  try {
    const isFolder = lstatSync(join(rules.root, path)).isDirectory();
    const verdict = path === "" ? (await rules.scopeOf("")).verdict : await rules.judge(path, { isFolder });
    return explainVerdict(path, verdict);
  } catch (error) {
    if (!isMissingFile(error)) throw error;
    return { path, status: "missing", reason: "does not exist" };
  }
}
