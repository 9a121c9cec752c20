import { lstatSync, realpathSync, type Stats } from "node:fs";
import { join } from "node:path";
import { getOrCreate } from "../../../core/collections.js";
import { codeOf, isMissingFile } from "../../../core/errors.js";
import { folderOf, joinPath } from "../../../core/paths.js";
import type { Steps } from "../../../core/steps.js";
import { chunksOf, MAX_FILE_BYTES, openPlainFile, readLink } from "../../file-bytes.js";
import type { Rules } from "../../ignore/rules.js";
import { readBounded } from "../../working-tree.js";
import { blobHash, isBlob } from "../blobs.js";
import { findTop } from "../git-folder.js";
import { GitIndex, type IndexEntry } from "../git-index.js";
import { LINK, SUBMODULE } from "../modes.js";
import { findCommit, isCheckedOut } from "../revisions.js";
import { loadSettings } from "../settings.js";
import { isNestedWorktree } from "../worktrees.js";
import { type ScannedTree, suspectRows, untrackedPaths } from "./candidates.js";
import type { PathChange, Side } from "./changed-paths.js";
import { findConverted } from "./filters.js";

const FILTERED = "has its old size, and only its git filter could tell whether it has changed";

interface WorkingSide {
  rules: Rules;
  /** The path of the submodule to examine, or empty for the workspace itself. Paths are relative to it. */
  repository: string;
  /** Any object id of this repository, which reveals its hash algorithm. */
  sampleId: string;
  /** Without a scan, every tracked file is examined and git walks every folder. */
  scanned?: ScannedTree;
}

/** Adds the unstaged changes and the untracked files to the staged `changes`. */
export function* addWorkingChanges(changes: Map<string, PathChange>, side: WorkingSide): Steps<void> {
  const [root, { git }] = [join(side.rules.root, side.repository), side.rules];
  const top = findTop(root) ?? root;
  const { trustsModes } = yield* loadSettings(top, git);
  const index = yield* GitIndex.load(top, root, git);
  const reader = new SideReader(root, side, trustsModes);
  const scanned = side.scanned?.index === index ? side.scanned : undefined;
  const candidates = [...suspectRows(index, scanned, trustsModes), ...(yield* untrackedPaths(root, scanned))];
  const touched: IndexEntry[] = [];

  for (const [at, candidate] of candidates.entries()) {
    if (at % 200 === 0) yield;
    const [row, entry] = typeof candidate === "number" ? [candidate, index.entry(candidate)] : [-1];
    const path = entry?.path ?? `${candidate}`;
    if (entry?.state === "unwatched") continue;
    if (path.endsWith("/") && isNestedWorktree(join(root, path.slice(0, -1)))) continue;
    const stored = entry && !entry.state ? { mode: entry.mode, objectId: entry.objectId } : undefined;
    const before = changes.has(path) ? changes.get(path)?.before : stored;
    try {
      if (path.endsWith("/"))
        changes.set(path.slice(0, -1), { path: path.slice(0, -1), problem: "is a repository of its own" });
      else if (path.includes("\ufffd") && !reader.statOf(path)) {
        if (!entry) changes.set(path, { path, problem: "has a name that is not valid UTF-8" });
      } else {
        const stat = reader.statOf(path);
        if (entry && stored && stat && !stat.isDirectory() && index.isUntouched(row, stat)) continue;
        const after = stat && (yield* reader.sideOf(path, stat, entry, before));
        if (entry && stored && after?.size === entry.size && after.objectId !== stored.objectId)
          touched.push(entry);
        if (before?.mode === after?.mode && before?.objectId === after?.objectId) changes.delete(path);
        else changes.set(path, { path, before, after });
      }
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
      changes.set(path, { path, before, after: before, problem: `cannot be read (${codeOf(error)})` });
    }
  }

  const converted = yield* findConverted(root, touched);
  for (const { path, objectId } of touched.filter((entry) => converted.has(entry.path))) {
    const { before, after } = changes.get(path) ?? {};
    if (!after) continue;
    // The staged version is used in place of the working file.
    if (before?.objectId !== objectId || before.mode !== after.mode)
      changes.set(path, { path, before, after: { mode: after.mode, objectId } });
    else
      changes.set(path, {
        path,
        before,
        after: before,
        isConverted: true,
        ...(!converted.get(path) && { problem: FILTERED }),
      });
  }
}

class SideReader {
  readonly #isReal = new Map<string, boolean>();

  constructor(
    private readonly root: string,
    private readonly side: WorkingSide,
    private readonly trustsModes: boolean,
  ) {}

  /** Returns undefined if the file is gone, which includes a symlink having replaced a folder above it. */
  statOf(path: string): Stats | undefined {
    const folder = join(this.root, folderOf(path));
    try {
      const isReal = getOrCreate(this.#isReal, folder, () => realpathSync(folder) === folder);
      return isReal ? lstatSync(join(this.root, path)) : undefined;
    } catch (error) {
      if (isMissingFile(error)) return undefined;
      throw error;
    }
  }

  *sideOf(
    path: string,
    stat: Stats,
    entry: IndexEntry | undefined,
    before: Side | undefined,
  ): Steps<Side | undefined> {
    const [{ root }, { rules, repository, sampleId }] = [this, this.side];
    const [file, { size, ctimeMs }] = [join(root, path), stat];
    if (stat.isDirectory()) {
      if (entry?.mode !== SUBMODULE) return undefined;
      const head = isCheckedOut(file) ? yield* findCommit(file, "HEAD") : undefined;
      return { mode: SUBMODULE, objectId: head ?? entry.objectId };
    }
    if (stat.isSymbolicLink()) {
      const target = readLink(file);
      return {
        mode: LINK,
        objectId: blobHash(target.length, sampleId).update(target).digest("hex"),
        size,
        ctimeMs,
      };
    }
    if (!stat.isFile()) return undefined;
    const own = this.trustsModes && stat.mode & 0o100 ? "100755" : "100644";
    const mode = this.trustsModes || !entry?.mode.startsWith("100") ? own : entry.mode;
    // An ignored file is only counted, so it need not be read unless it may be unchanged.
    if (!entry && (yield* rules.verdictOn(joinPath(repository, path), { isFolder: false })).excludedBy)
      return { mode, objectId: "", size };
    const bytes = size <= MAX_FILE_BYTES ? readBounded(root, { path }) : undefined;
    const same = [entry, before].find((side) => side && bytes && isBlob(bytes, side.objectId));
    // Where git cannot make links, it writes their targets as files.
    if (same) return { mode: same.mode === LINK ? LINK : mode, objectId: same.objectId, size, ctimeMs };
    const hash = blobHash(size, sampleId);
    for (const chunk of bytes ? [bytes] : chunksOf(openPlainFile(file))) {
      hash.update(chunk);
      yield;
    }
    return { mode, objectId: hash.digest("hex"), size, ctimeMs };
  }
}
