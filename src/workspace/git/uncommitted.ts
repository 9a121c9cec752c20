import { compareLists } from "../../core/list-changes.js";
import { lowerBound } from "../../core/numbers.js";
import { isWithin } from "../../core/paths.js";
import { Run } from "../../core/run.js";
import { runLater } from "../../core/steps.js";
import { foldPath } from "../../text/fold-path.js";
import { MAX_FILE_BYTES } from "../file-bytes.js";
import type { FileRecord, FileSet } from "../file-set.js";
import { isBlob } from "./blobs.js";
import { indexStamp } from "./git-folder.js";
import { GitIndex } from "./git-index.js";
import type { GitMemory, Stamped } from "./git-memory.js";
import type { GitContext } from "./head.js";
import { runGit } from "./run-git.js";

/**
 * Caches whether files whose times differ from git's also differ in content. Each list is
 * sorted and holds `#keyOf` values.
 */
interface Verdicts {
  same: Float64Array;
  different: Float64Array;
}

const VERDICTS = "verdicts";
const NO_VERDICTS: Verdicts = { same: new Float64Array(), different: new Float64Array() };
const FILES_PER_SLICE = 2000;

/**
 * Finds the files that are untracked, staged or edited. `git status` would run the repository's filters, so
 * this class does the work itself: it trusts the times in git's index, and hashes a file whose times differ.
 */
export class Uncommitted {
  #last: { records: readonly FileRecord[]; changed: ReadonlySet<string> } | undefined;

  private constructor(
    readonly index: GitIndex,
    private readonly staged: ReadonlySet<string>,
    private readonly git: GitMemory,
  ) {}

  static load(top: string, root: string, head: string, git: GitMemory): Promise<Uncommitted> {
    const stamp = `${head} ${indexStamp(top)}`;
    const compare = ["diff-index", "--cached", "--no-renames", "--name-only", "--relative", "-z", head, "--"];
    // Other requests may share the answer, so no request's abort stops it.
    return git.recall("uncommitted", stamp, async () => {
      const [index, { paths }] = await Promise.all([
        runLater(GitIndex.load(top, root, git), new Run()),
        git.recallStored("staged", stamp, async () => ({
          paths: (await runGit(root, compare)).split("\0").slice(0, -1),
        })),
      ]);
      return new Uncommitted(index, new Set(paths), git);
    });
  }

  /** Like `load` and `among`. For a stored scan the result is stored too, so most processes never read git's index. */
  static async pathsOf(
    files: FileSet,
    top: string,
    head: string,
    { git, run }: GitContext,
  ): Promise<Iterable<string>> {
    const find = async (): Promise<ReadonlySet<string>> =>
      (await Uncommitted.load(top, files.root, head, git)).among(files, run);
    if (!files.storedId) return find();
    const stamp = `${files.storedId} ${head} ${indexStamp(top)}`;
    const known = git.last<Stamped<{ paths: string[] }>>("uncommitted");
    return (known?.stamp === stamp ? known : git.store("uncommitted", { stamp, paths: [...(await find())] }))
      .paths;
  }

  /** After the first call, it looks only at the records that differ from the last call's. */
  async among(files: FileSet, run: Run): Promise<ReadonlySet<string>> {
    const [{ records }, last] = [files, this.#last];
    if (last?.records === records) return last.changed;
    const changed = new Set(last?.changed);
    const difference = last && compareLists(last.records, records);
    for (const at of difference?.removed ?? []) changed.delete(last?.records[at]?.path ?? "");
    const fresh = difference?.added.map((at) => records[at] as FileRecord) ?? records;

    const [unknown, same, different]: [FileRecord[], number[], number[]] = [[], [], []];
    for (let start = 0; start < fresh.length; start += FILES_PER_SLICE) {
      await run.pause();
      this.#classify(fresh.slice(start, start + FILES_PER_SLICE), { changed, unknown, same, different });
    }
    for (const record of unknown) {
      await run.pause();
      const row = this.index.rowOf(record.path);
      const isSame = isBlob(await files.read(record), this.index.entry(row).objectId);
      (isSame ? same : different).push(this.#keyOf(record, row));
      if (!isSame) changed.add(record.path);
    }
    // In a copied repository no times match, and every file would be read by every process.
    if (!last && unknown.length > 0)
      this.git.store(VERDICTS, {
        same: new Float64Array(same).sort(),
        different: new Float64Array(different).sort(),
      });
    this.#last = { records, changed };
    return changed;
  }

  /**
   * Classifies the records that need no file read. `same` and `different` collect the
   * stored verdicts that were used.
   */
  #classify(
    records: readonly FileRecord[],
    found: { changed: Set<string>; unknown: FileRecord[]; same: number[]; different: number[] },
  ): void {
    const { index, staged } = this;
    const { paths, sizes, submodules } = index.columns;
    let verdicts: Verdicts | undefined;
    for (let at = 0, row = -1; at < records.length; at++) {
      const record = records[at] as FileRecord;
      const { path } = record;
      // Both lists are sorted, so the next row is usually the one.
      row = paths[row + 1] === path ? row + 1 : index.rowOf(path);
      // Sharing the record's string frees the index's own copy of it.
      if (paths[row] === path) paths[row] = path;
      if (row < 0) {
        if (!submodules.some((folder) => isWithin(foldPath(path, false), folder))) found.changed.add(path);
      } else if (staged.size > 0 && staged.has(paths[row] as string)) found.changed.add(path);
      // Such a file is never read, so only a change of size shows.
      else if (record.size > MAX_FILE_BYTES) {
        if (record.size !== sizes[row]) found.changed.add(path);
      } else if (!index.isUntouched(row, record) && index.isFile(row)) {
        verdicts ??= this.git.last<Verdicts>(VERDICTS) ?? NO_VERDICTS;
        const key = this.#keyOf(record, row);
        if (includes(verdicts.same, key)) found.same.push(key);
        else if (includes(verdicts.different, key)) {
          found.different.push(key);
          found.changed.add(path);
        } else found.unknown.push(record);
      }
    }
  }

  /** 48 bits of the file's hash and 48 of git's, as one number. */
  #keyOf({ hash }: FileRecord, row: number): number {
    return Number.parseInt(hash.slice(0, 12), 16) + this.index.shortIdOf(row);
  }
}

function includes(sorted: Float64Array, value: number): boolean {
  return sorted[lowerBound(sorted, value)] === value;
}
