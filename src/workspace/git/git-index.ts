import { statSync } from "node:fs";
import { countLeading } from "../../core/collections.js";
import { compareText } from "../../core/paths.js";
import { sha256 } from "../../core/sha256.js";
import type { Steps } from "../../core/steps.js";
import { foldPath } from "../../text/fold-path.js";
import type { FileTimes } from "../stamps.js";
import { indexFileOf, indexStamp } from "./git-folder.js";
import { GitMemory, type Stamped } from "./git-memory.js";
import { SUBMODULE } from "./modes.js";
import { forEachMatch, git, gitFailure } from "./run-git.js";

export interface IndexEntry {
  path: string;
  mode: string;
  objectId: string;
  size: number;
  /**
   * `unwatched` marks an assume-unchanged or skip-worktree entry. `unsettled` marks a
   * conflict or an intent to add.
   */
  state?: "unwatched" | "unsettled";
}

/** One row for each path, sorted as records are. */
interface IndexColumns {
  paths: string[];
  objectIds: Uint8Array;
  /** The mode's octal digits, read as a decimal number. */
  modes: Int32Array;
  flags: Int32Array;
  sizes: Float64Array;
  /**
   * The time is NaN for a file as recent as the index, which may have been
   * written again within the same tick.
   */
  mtimes: Float64Array;
  ctimes: Float64Array;
  submodules: string[];
  /** The files that a sparse checkout keeps off the disk. */
  sparse: string[];
  /** A hash of the three lists of paths, which are all that the ignore rules read. */
  digest: string;
}

const ENTRY =
  /(\d+) (\w+) (\d)\t([^\0]*)\0 +ctime: (\d+):(\d+)\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+)\tflags: (\w+)\n/gy;
/** These are git's own flag bits, except for `unmerged`. */
const FLAGS = { unmerged: 1, assumeUnchanged: 0x8000, intentToAdd: 0x2000_0000, skipWorktree: 0x4000_0000 };
const UNSETTLED = FLAGS.unmerged | FLAGS.intentToAdd;
const UNWATCHED = FLAGS.assumeUnchanged | FLAGS.skipWorktree;
const MODES = { file: 100644, executable: 100755 };

const indexes = new WeakMap<IndexColumns, GitIndex>();

/** The entries of git's index below a folder, with paths relative to that folder. */
export class GitIndex {
  readonly #objectIds: Buffer;
  readonly #idBytes: number;
  /** The sorted, folded paths, for each value of `ignoreCase`. */
  readonly #folded = new Map<boolean, string[]>();

  private constructor(readonly columns: Stamped<IndexColumns>) {
    const { objectIds, paths } = columns;
    this.#objectIds = Buffer.from(objectIds.buffer, objectIds.byteOffset, objectIds.length);
    this.#idBytes = objectIds.length / paths.length;
  }

  /** Starts git only if `memory` has no copy of the index as it is now. The same index gives the same object. */
  static *load(top: string, folder: string, memory = new GitMemory()): Steps<GitIndex> {
    const key = `index-${sha256(folder).slice(0, 12)}`;
    const columns = yield* memory.storedSteps(key, indexStamp(top), readColumns(top, folder));
    const index = indexes.get(columns) ?? new GitIndex(columns);
    indexes.set(columns, index);
    return index;
  }

  get paths(): readonly string[] {
    return this.columns.paths;
  }

  /** Returns -1 if git has no such file. An accent may be decomposed on disk and composed in git. */
  rowOf(path: string): number {
    const row = placeAmong(this.paths, path);
    if (this.paths[row] === path) return row;
    const composed = foldPath(path, false);
    return composed === path ? -1 : this.rowOf(composed);
  }

  entry(row: number): IndexEntry {
    const { paths, modes, sizes, flags } = this.columns;
    const bits = flags[row] as number;
    return {
      path: paths[row] as string,
      mode: `${modes[row]}`,
      objectId: this.#objectIds.toString("hex", row * this.#idBytes, (row + 1) * this.#idBytes),
      size: sizes[row] as number,
      state: bits & UNSETTLED ? "unsettled" : bits & UNWATCHED ? "unwatched" : undefined,
    };
  }

  /** The first 48 bits of the row's object id. */
  shortIdOf(row: number): number {
    return this.#objectIds.readUIntBE(row * this.#idBytes, 6);
  }

  /** False for a link and a submodule. */
  isFile(row: number): boolean {
    return Math.floor((this.columns.modes[row] as number) / 1000) === 100;
  }

  /** Whether the row is an ordinary file with this executable bit, and has content. */
  hasFileMode(row: number, isExecutable: boolean): boolean {
    const { modes, flags } = this.columns;
    return (
      modes[row] === (isExecutable ? MODES.executable : MODES.file) && !((flags[row] as number) & UNSETTLED)
    );
  }

  /** Whether the file's size and times are those that git saw. */
  isUntouched(
    row: number,
    { size, mtimeMs = 0, ctimeMs = 0 }: Partial<FileTimes> & { size: number },
  ): boolean {
    const { sizes, mtimes, ctimes } = this.columns;
    // On Windows, git's second time is that of the file's creation.
    const ctimeGap = process.platform === "win32" ? 0 : Math.abs(ctimeMs - (ctimes[row] as number));
    return size === sizes[row] && Math.abs(mtimeMs - (mtimes[row] as number)) + ctimeGap < 0.01;
  }

  /** Whether the path is a tracked file, or a folder that holds one. */
  tracks(path: string, ignoreCase: boolean): boolean {
    const folded = this.#folded.get(ignoreCase) ?? this.#fold(ignoreCase);
    const key = foldPath(path, ignoreCase);
    return folded[placeAmong(folded, key)] === key || hasBelow(folded, key);
  }

  hasFolder(path: string): boolean {
    return hasBelow(this.paths, path);
  }

  #fold(ignoreCase: boolean): string[] {
    const { paths } = this.columns;
    const isFolded = paths.every((path) => foldPath(path, ignoreCase) === path);
    const folded = isFolded ? paths : paths.map((path) => foldPath(path, ignoreCase)).sort();
    this.#folded.set(ignoreCase, folded);
    return folded;
  }
}

function hasBelow(paths: readonly string[], folder: string): boolean {
  return paths[placeAmong(paths, `${folder}/`)]?.startsWith(`${folder}/`) ?? false;
}

function placeAmong(paths: readonly string[], path: string): number {
  return countLeading(paths, (each) => each < path);
}

function* readColumns(top: string, folder: string): Steps<IndexColumns> {
  const writtenAt = statSync(indexFileOf(top), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const listing = yield* git(folder, ["ls-files", "--stage", "--debug", "-z"]);
  const rows: (FileTimes & { path: string; objectId: string; mode: string; size: number; flags: number })[] =
    [];
  yield* forEachMatch(
    listing,
    ENTRY,
    ([, mode = "", objectId = "", stage, path = "", cs, cn, ms, mn, size, hex]) => {
      const [ctimeMs, mtimeMs] = [Number(cs) * 1e3 + Number(cn) / 1e6, Number(ms) * 1e3 + Number(mn) / 1e6];
      const flags = (Number(`0x${hex}`) & ~FLAGS.unmerged) | (stage === "0" ? 0 : FLAGS.unmerged);
      // A file with conflicts has several entries.
      if (rows.at(-1)?.path === path) rows.pop();
      rows.push({ path, objectId, mode, ctimeMs, mtimeMs, size: Number(size), flags });
    },
  );
  if (rows.length === 0 && listing !== "") throw gitFailure("ls-files", "its listing has an unknown form");
  rows.sort((a, b) => compareText(a.path, b.path));
  yield;
  const lists = JSON.stringify(
    [
      rows,
      rows.filter(({ mode }) => mode === SUBMODULE),
      rows.filter(({ flags }) => flags & FLAGS.skipWorktree),
    ].map((some) => some.map(({ path }) => path)),
  );
  // The paths are copied through JSON, since a matched substring would keep the whole listing in memory.
  const [paths, submodules, sparse] = JSON.parse(lists) as [string[], string[], string[]];
  yield;
  return {
    paths,
    objectIds: Buffer.from(rows.map(({ objectId }) => objectId).join(""), "hex"),
    modes: new Int32Array(rows.map(({ mode }) => Number(mode))),
    flags: new Int32Array(rows.map(({ flags }) => flags)),
    sizes: new Float64Array(rows.map(({ size }) => size)),
    mtimes: new Float64Array(rows.map(({ mtimeMs }) => (mtimeMs < writtenAt - 0.001 ? mtimeMs : Number.NaN))),
    ctimes: new Float64Array(rows.map(({ ctimeMs }) => ctimeMs)),
    submodules,
    sparse,
    digest: sha256(lists),
  };
}
