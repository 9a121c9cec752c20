import { closeSync, fstatSync, lstatSync, readFileSync, readSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, isMissingFile, unlessSystemError } from "../core/errors.js";
import type { PathVerdict, Skip } from "../core/files.js";
import { replaceIn } from "../core/list-changes.js";
import { sha256 } from "../core/sha256.js";
import { listSome, printablePath } from "../text/wording.js";
import { MAX_FILE_BYTES, openPlainFile, readPart } from "./file-bytes.js";
import { FileChangedError, type FileRecord, type FileSet } from "./file-set.js";
import { readStaged } from "./git/blob-reader.js";
import { explainVerdict } from "./ignore/explain.js";
import type { Rules } from "./ignore/rules.js";
import type { Listing } from "./list-files.js";

export interface TreeRecord extends FileRecord {
  mtimeMs: number;
  ctimeMs: number;
  /** With the times, the file's `Stamp`. */
  ino: number;
  isExecutable: boolean;
  /** For a link, the path of the file that it leads to. */
  target: string | undefined;
}

/** A listing whose files have been hashed. */
export type Entries = { readonly [Name in Exclude<keyof Listing, "files">]: Readonly<Listing[Name]> } & {
  readonly records: readonly TreeRecord[];
};

/** The working tree as one scan found it. */
export class WorkingTree implements FileSet {
  readonly root: string;
  readonly records: readonly TreeRecord[];
  readonly skipped: readonly Skip[];
  /** Set when this is a stored scan as it was read. */
  storedId: string | undefined;

  /** `held` has the bytes of some files, by path. */
  constructor(
    readonly rules: Rules,
    readonly entries: Entries,
    readonly held: ReadonlyMap<string, Buffer> = new Map(),
  ) {
    this.root = rules.root;
    ({ records: this.records, skipped: this.skipped } = entries);
  }

  /** What a user should know of the rules that chose these files. */
  get warnings(): string[] {
    const paths = this.entries.broughtBack.map(({ path }) => printablePath(path));
    const named = `A ! line in .aiignore brings back what git ignores: ${listSome(paths, 5)}.`;
    return [...this.rules.warnings, ...(paths.length > 0 ? [named] : [])];
  }

  async read(record: FileRecord): Promise<Buffer> {
    const held = this.held.get(record.path);
    if (held && sha256(held) === record.hash) return held;
    let cause: unknown;
    try {
      const bytes = readBounded(this.root, record);
      if (sha256(bytes) === record.hash) return bytes;
    } catch (error) {
      // The next scan finds out what became of it, and reports that.
      cause = error;
    }
    // Where files keep changing, starting over would only lead to the next one that has.
    const staged = await readStaged(this.root, record.target ?? record.path);
    if (staged && sha256(staged) === record.hash) return staged;
    throw new FileChangedError(record.path, { cause });
  }

  async readUnchecked(record: FileRecord): Promise<Buffer> {
    if (record.isUnsaved) return this.read(record);
    return (
      unlessSystemError(() => readPart(join(this.root, record.target ?? record.path), 0, record.size)) ??
      this.read(record)
    );
  }

  /** The tree under `rules`, which also leave out this path. */
  without(path: string, rules: Rules): WorkingTree {
    const [records, skipped] = [replaceIn(this.records, [path], []), replaceIn(this.skipped, [path], [])];
    const hidden = replaceIn(this.entries.hidden, [path], [{ path }]);
    return new WorkingTree(rules, { ...this.entries, records, skipped, hidden }, this.held);
  }

  /** Throws if the file had changed by then, which only a lost event can have kept from the record. */
  checkAsOf(record: FileRecord, time: number): void {
    const { path, target = path, ctimeMs, isUnsaved } = record;
    if (isUnsaved) return;
    const now = changedAt(join(this.root, target));
    if (now !== ctimeMs && now <= time) throw new FileChangedError(path);
  }

  async explain(path: string): Promise<PathVerdict> {
    const { rules } = this;
    try {
      const isFolder = lstatSync(join(rules.root, path)).isDirectory();
      const verdict = path === "" ? (await rules.scopeOf("")).verdict : await rules.judge(path, { isFolder });
      return explainVerdict(path, verdict);
    } catch (error) {
      // A long pattern is tried as a name first.
      if (!isMissingFile(error) && codeOf(error) !== "ENAMETOOLONG") throw error;
      return { path, status: "missing", reason: "does not exist" };
    }
  }
}

/** For a file that is gone, the time of the folder that it has left. */
function changedAt(file: string): number {
  try {
    return lstatSync(file).ctimeMs;
  } catch (error) {
    if (codeOf(error) === undefined || dirname(file) === file) throw error;
    return changedAt(dirname(file));
  }
}

/** A file that fits is read into `scratch`, and the result is then valid only until that is used again. */
export function readBounded(
  root: string,
  { path, target = path }: Pick<FileRecord, "path" | "target">,
  scratch?: Buffer,
): Buffer {
  const descriptor = openPlainFile(join(root, target));
  try {
    const stat = fstatSync(descriptor);
    if (!stat.isFile() || stat.size > MAX_FILE_BYTES) throw new Error("it changed while being read");
    const length = scratch && stat.size < scratch.length ? readSync(descriptor, scratch, 0, stat.size, 0) : 0;
    // A read may stop short, and some systems' files say that they are empty.
    return scratch && length > 0 && length === stat.size
      ? scratch.subarray(0, length)
      : readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
