import { statSync } from "node:fs";
import { compareLists } from "../../core/list-changes.js";
import type { Listed } from "../../core/lists.js";
import { folderOf } from "../../core/paths.js";
import { Run } from "../../core/run.js";
import { runLater } from "../../core/steps.js";
import { foldPath } from "../../text/spelling.js";
import { type FileRecord, type FileSet, MAX_FILE_BYTES } from "../file-set.js";
import type { GitNotes } from "./history.js";
import { type IndexEntry, isBlob, isUntouched, readIndex } from "./index-entries.js";
import { SUBMODULE } from "./modes.js";
import { runGit } from "./run-git.js";

/** Up to this many files are named to git, which then skips the rest of its index. */
export const MAX_PATHSPECS = 50;
const VERDICTS = "same as in git";

/**
 * Tells the files that are untracked, staged or edited. `git status` would run the repository's filters,
 * so this does the same by itself: it trusts the times in git's index, and hashes where they differ.
 */
export class Uncommitted {
  #last: { records: readonly FileRecord[]; changed: ReadonlySet<string> } = {
    records: [],
    changed: new Set(),
  };

  private constructor(
    private readonly index: {
      entries: ReadonlyMap<string, IndexEntry>;
      staged: ReadonlySet<string>;
      writtenAt: number;
    },
    private readonly isWhole: boolean,
  ) {}

  /** With `only`, it knows just those files. */
  static async read(
    root: string,
    { head, indexFile }: { head: string; indexFile: string },
    only?: readonly Listed[],
  ): Promise<Uncommitted> {
    const specs = only ? pathspecsOf(only) : [];
    const writtenAt = statSync(indexFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const compare = ["diff-index", "--cached", "--no-renames", "--name-only", "--relative", "-z", head];
    const [entries, staging] = await Promise.all([
      runLater(readIndex(root, specs), new Run()),
      runGit(root, [...compare, "--", ...specs]),
    ]);
    return new Uncommitted({ entries, staged: new Set(staging.split("\0")), writtenAt }, !only);
  }

  /** Of a list that is much like the last one, only what differs is looked at. */
  async among(
    records: readonly FileRecord[],
    files: FileSet,
    notes: GitNotes,
    run: Run,
  ): Promise<ReadonlySet<string>> {
    const last = this.#last;
    if (last.records === records) return last.changed;
    const { added, removed } = compareLists(last.records, records);
    const changed = new Set(last.changed);
    for (const index of removed) changed.delete(last.records[index]?.path ?? "");
    // In a copied repository no times match, and every file would be read by every process.
    const isFirst = this.isWhole && last.records.length === 0;
    const known = new Map(last.records.length === 0 ? notes.get<[string, boolean][]>(VERDICTS) : []);
    const verdicts = new Map<string, boolean>();
    const { entries, staged, writtenAt } = this.index;
    for (const index of added) {
      const record = records[index] as FileRecord;
      const { path } = record;
      const inGit = entries.has(path) ? path : foldPath(path, false);
      const entry = entries.get(inGit);
      if (index % 1000 === 0) await run.pause();
      if (entry ? staged.has(inGit) : !isInSubmodule(inGit, entries)) changed.add(path);
      // It is never read, so only a change of size shows.
      else if (entry && record.size > MAX_FILE_BYTES) {
        if (record.size !== entry.size) changed.add(path);
      } else if (entry?.mode.startsWith("100") && !isUntouched(entry, record, writtenAt)) {
        await run.pause();
        const key = `${record.hash} ${entry.objectId}`;
        verdicts.set(key, known.get(key) ?? isBlob(await files.read(record), entry.objectId));
        if (!verdicts.get(key)) changed.add(path);
      }
    }
    if (isFirst && [...verdicts.keys()].some((key) => !known.has(key)))
      await notes.put({ [VERDICTS]: [...verdicts] });
    this.#last = { records, changed };
    return changed;
  }
}

/** Each file and, as a folder, each submodule that it may lie in. */
function pathspecsOf(records: readonly Listed[]): string[] {
  const specs = new Set<string>();
  for (const { path } of records) {
    specs.add(`:(literal)${path}`);
    // A glob matches the entry itself, where a plain name would match all that is below it.
    for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder))
      specs.add(`:(glob)${folder.replace(/[\\*?[]/g, "\\$&").replace(/.$/u, "[$&]")}`);
  }
  return [...specs];
}

function isInSubmodule(path: string, entries: ReadonlyMap<string, IndexEntry>): boolean {
  const folder = folderOf(path);
  return folder !== "" && (entries.get(folder)?.mode === SUBMODULE || isInSubmodule(folder, entries));
}
