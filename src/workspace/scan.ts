import { replaceIn } from "../core/list-changes.js";
import { findPath } from "../core/lists.js";
import { byPath } from "../core/paths.js";
import type { Run } from "../core/run.js";
import { MAX_FILE_BYTES } from "./file-bytes.js";
import { type Content, describeContent, oversizedContent, skipsAmong } from "./file-set.js";
import type { Rules } from "./ignore/rules.js";
import { type ListOptions, listFiles, reportUnreadable, tooManyFiles } from "./list-files.js";
import { packRecords, recordsIn } from "./record-columns.js";
import { isSameStamp, stampOf } from "./stamps.js";
import { readBounded, type TreeRecord, WorkingTree } from "./working-tree.js";

interface ScanOptions extends Omit<ListOptions, "folders"> {
  /** The stat cache. */
  known(path: string): TreeRecord | undefined;
  /** What lies outside `paths` is taken from this, and so is every record that still holds. */
  earlier?: WorkingTree;
  onRead?: ReadListener;
}

/** Hears of each text file that a scan reads. The bytes are valid only during the call. */
export type ReadListener = (path: string, bytes: Buffer, encoding: string) => void;

const MAX_HELD = { bytes: 32 * 1024 * 1024, files: 4000 };
/** A first scan reads most files into one buffer, since a buffer for each would wait long to be collected. */
const SCRATCH_BYTES = 1024 * 1024;
const ROWS_PER_BATCH = 2048;

/** Lists the working tree or part of it, and hashes the files for which `known` has no matching stamp. */
export async function scanWorkingTree(rules: Rules, options: ScanOptions, run: Run): Promise<WorkingTree> {
  const { earlier, known, paths = [""] } = options;
  if (earlier && paths.length === 0) return earlier;
  const startedAt = Date.now();
  const listing = await listFiles(rules, run, { ...options, folders: earlier?.entries.folders });
  const { files, folders, links, hidden, broughtBack, hardLinked } = listing;
  const records: TreeRecord[] = [];
  const unpacked: number[] = [];
  const scratch = earlier ? undefined : Buffer.allocUnsafe(SCRATCH_BYTES);
  const held = new HeldBytes(earlier?.held);

  for (const [index, file] of files.entries()) {
    const { path, target, isExecutable } = file;
    const cached = known(path);
    if (cached && cached.size === file.size && cached.target === target && isSameStamp(cached, file)) {
      if (index % 1000 === 0) await run.pause();
      records.push(cached);
      continue;
    }
    await run.pause();
    run.progress("reading", index, files.length);
    const { mtimeMs, ctimeMs, ino } = stampOf(file, startedAt);
    let content: Content;
    try {
      const isHeld = earlier !== undefined || ino !== file.ino;
      const bytes =
        file.size > MAX_FILE_BYTES ? undefined : readBounded(rules.root, file, isHeld ? undefined : scratch);
      content = bytes ? describeContent(bytes) : oversizedContent(file.size);
      held.set(path, isHeld ? bytes : undefined);
      if (bytes && content.encoding) options.onRead?.(path, bytes, content.encoding);
    } catch (error) {
      reportUnreadable(listing, path, error);
      continue;
    }
    const { hash, size, encoding, skipReason, declaredLanguage } = content;
    const record: TreeRecord = {
      path,
      target,
      hash,
      size,
      encoding,
      mtimeMs,
      ctimeMs,
      ino,
      isExecutable,
      skipReason,
      declaredLanguage,
    };
    const old = earlier && findPath(earlier.records, path);
    if (old && isSame(old, record)) records.push(old);
    else if (unpacked.push(records.push(record) - 1) === ROWS_PER_BATCH) packAt(records, unpacked.splice(0));
  }
  packAt(records, unpacked);

  if (run.underWay.has("reading")) run.progress("reading", files.length, files.length);

  const skipped = [...listing.skipped, ...skipsAmong(records)].sort(byPath);
  const failed = listing.failed.sort(byPath);
  if (!earlier)
    return new WorkingTree(
      rules,
      { records, folders, skipped, links, failed, hidden, broughtBack, hardLinked },
      held.files,
    );
  const before = earlier.entries;
  const merged = {
    records: replaceIn(before.records, paths, records),
    folders: replaceIn(before.folders, paths, folders),
    skipped: replaceIn(before.skipped, paths, skipped),
    links: replaceIn(before.links, paths, links),
    failed: replaceIn(before.failed, paths, failed),
    hidden: replaceIn(before.hidden, paths, hidden),
    broughtBack: replaceIn(before.broughtBack, paths, broughtBack),
    hardLinked: replaceIn(before.hardLinked, paths, hardLinked),
  };
  if (merged.records.length > rules.options.maxFiles) throw tooManyFiles(rules);
  return new WorkingTree(rules, merged, held.files);
}

/** Moves the records at these indexes into columns. */
function packAt(records: TreeRecord[], indexes: readonly number[]): void {
  const loose = indexes.map((index) => records[index] as TreeRecord);
  const paths = loose.map(({ path }) => path);
  for (const [at, row] of recordsIn(packRecords(loose), paths).entries())
    records[indexes[at] as number] = row;
}

function isSame(a: TreeRecord, b: TreeRecord): boolean {
  return a.hash === b.hash && isSameStamp(a, b) && a.target === b.target && a.isExecutable === b.isExecutable;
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
