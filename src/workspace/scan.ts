import { succeeding } from "../core/derived.js";
import { replaceIn } from "../core/list-changes.js";
import { findPath } from "../core/lists.js";
import { byPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import {
  describeContent,
  type FileRecord,
  type FileTimes,
  MAX_FILE_BYTES,
  oversizedContent,
  skipsAmong,
} from "./file-set.js";
import type { Rules } from "./ignore/rules.js";
import { type ListOptions, listFiles, reportUnreadable } from "./list-files.js";
import { readBounded, type TreeRecord, WorkingTree } from "./working-tree.js";

/** An entry of the stat cache. An empty stamp matches no file, so that file is hashed again. */
export interface StampedRecord extends FileRecord {
  stamp: string;
}

interface ScanOptions extends ListOptions {
  known(path: string): StampedRecord | undefined;
  /** What lies outside `paths` is taken from this, and so is every record that still holds. */
  earlier?: WorkingTree;
}

/** FAT's two seconds, and a margin. */
const COARSEST_TICK_MS = 2500;
const MAX_HELD = { bytes: 32 * 1024 * 1024, files: 4000 };

/** A second write within one tick of the first leaves the stamp as it was, so a young stamp proves nothing. */
export function canTrustStamp(file: FileTimes, now: number): boolean {
  return now - file.ctimeMs > COARSEST_TICK_MS && Math.abs(now - file.mtimeMs) > COARSEST_TICK_MS;
}

/** Lists the working tree or part of it, and hashes the files for which `known` has no matching stamp. */
export async function scanWorkingTree(rules: Rules, options: ScanOptions, run: Run): Promise<WorkingTree> {
  const { earlier, known, paths = [""] } = options;
  if (earlier && paths.length === 0) return earlier;
  // Not the injected clock: this is compared with the file system's.
  const startedAt = Date.now();
  const { files, skipped, links } = await listFiles(rules, run, options);
  const records: TreeRecord[] = [];
  const held = new HeldBytes(earlier?.held);

  for (const [index, file] of files.entries()) {
    const { path, target, mtimeMs, ctimeMs } = file;
    const cached = known(path);
    let content = cached?.stamp === file.stamp ? cached : undefined;
    if (!content || index % 1000 === 0) await run.pause();
    if (!content) {
      run.progress("reading", index, files.length);
      try {
        const bytes = file.size > MAX_FILE_BYTES ? undefined : readBounded(rules.root, file);
        const stamp = canTrustStamp(file, startedAt) ? file.stamp : "";
        content = { path, stamp, ...(bytes ? describeContent(bytes) : oversizedContent(file.size)) };
        held.set(path, earlier || stamp === "" ? bytes : undefined);
      } catch (error) {
        reportUnreadable(skipped, path, error);
        continue;
      }
    }
    const { stamp, hash, size, encoding } = content;
    const record = { path, target, stamp, hash, size, encoding, mtimeMs, ctimeMs };
    const old = earlier && findPath(earlier.records, path);
    records.push(old && isSame(old, record) ? old : record);
  }

  if (run.underWay.has("reading")) run.progress("reading", files.length, files.length);

  const found = { records, links, skipped: [...skipped, ...skipsAmong(records)].sort(byPath) };
  if (!earlier) return new WorkingTree(rules, found, held.files);
  const merged = {
    records: succeeding(earlier.records, replaceIn(earlier.records, paths, found.records)),
    links: replaceIn(earlier.links, paths, found.links),
    skipped: replaceIn(earlier.skipped, paths, found.skipped),
  };
  return new WorkingTree(rules, merged, held.files);
}

function isSame(a: TreeRecord, b: TreeRecord): boolean {
  return a.hash === b.hash && a.stamp === b.stamp && a.ctimeMs === b.ctimeMs && a.target === b.target;
}

/** A file that has just changed may change again before we need it, as a log is. The latest are kept. */
class HeldBytes {
  readonly files: Map<string, Buffer>;
  #bytes = 0;

  constructor(earlier: ReadonlyMap<string, Buffer> | undefined) {
    this.files = new Map(earlier);
    for (const { length } of this.files.values()) this.#bytes += length;
  }

  set(path: string, bytes: Buffer | undefined): void {
    this.#drop(path);
    if (!bytes) return;
    this.files.set(path, bytes);
    this.#bytes += bytes.length;
    while (this.#bytes > MAX_HELD.bytes || this.files.size > MAX_HELD.files)
      this.#drop(this.files.keys().next().value ?? "");
  }

  #drop(path: string): void {
    this.#bytes -= this.files.get(path)?.length ?? 0;
    this.files.delete(path);
  }
}
