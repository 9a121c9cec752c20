import { existsSync, lstatSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { getOrCreate } from "../../../core/collections.js";
import { codeOf, isMissingFile } from "../../../core/errors.js";
import { folderOf } from "../../../core/paths.js";
import { type Steps, take } from "../../../core/steps.js";
import { chunksOf, openPlainFile, readLink } from "../../file-bytes.js";
import { MAX_FILE_BYTES } from "../../file-set.js";
import { readBounded } from "../../working-tree.js";
import { blobHash, type IndexEntry, isBlob, isUntouched, readIndex } from "../index-entries.js";
import { LINK, SUBMODULE } from "../modes.js";
import { findCommit } from "../revisions.js";
import { git, gitStep } from "../run-git.js";
import type { PathChange, Side } from "./changed-paths.js";

interface Ground {
  root: string;
  /** Any id of this repository, which shows its kind of hash. */
  sampleId: string;
  /** False for a path that is ignored, which is then not read. */
  allows(path: string): Steps<boolean>;
}

/** Adds what is not staged, and the untracked files, to the changes that lead to git's index. */
export function* addWorkingChanges(changes: Map<string, PathChange>, ground: Ground): Steps<void> {
  const { root } = ground;
  const indexFile = resolve(
    root,
    (yield* git(root, ["rev-parse", "--git-path", "index"])).replace(/\n$/, ""),
  );
  const indexedAt = statSync(indexFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const setting = yield* take(gitStep(root, ["config", "--type=bool", "--get", "core.fileMode"]));
  const reader = new SideReader(ground, setting.stdout.trim() !== "false");
  const entries = yield* readIndex(root);
  const untracked = (yield* git(root, ["ls-files", "--others", "--exclude-standard", "-z"]))
    .split("\0")
    .slice(0, -1);

  for (const [at, path] of [...entries.keys(), ...untracked].entries()) {
    if (at % 200 === 0) yield;
    const entry = entries.get(path);
    if (entry?.state === "unwatched") continue;
    const stored = entry && !entry.state ? { mode: entry.mode, objectId: entry.objectId } : undefined;
    const before = changes.has(path) ? changes.get(path)?.before : stored;
    try {
      if (path.endsWith("/"))
        changes.set(path.slice(0, -1), { path: path.slice(0, -1), problem: "is a repository of its own" });
      else if (path.includes("\ufffd") && !reader.statOf(path)) {
        if (!entry) changes.set(path, { path, problem: "has a name that is not valid UTF-8" });
      } else {
        const stat = reader.statOf(path);
        if (entry && stored && stat && !stat.isDirectory() && isUntouched(entry, stat, indexedAt)) continue;
        const after = stat && (yield* reader.sideOf(path, stat, entry, before));
        if (before?.mode === after?.mode && before?.objectId === after?.objectId) changes.delete(path);
        else changes.set(path, { path, before, after });
      }
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
      changes.set(path, { path, before, after: before, problem: `cannot be read (${codeOf(error)})` });
    }
  }
}

class SideReader {
  readonly #isReal = new Map<string, boolean>();

  constructor(
    private readonly ground: Ground,
    private readonly trustsModes: boolean,
  ) {}

  /** Undefined if it is gone, as it is when a link has taken the place of a folder above it. */
  statOf(path: string): Stats | undefined {
    const folder = join(this.ground.root, folderOf(path));
    try {
      const isReal = getOrCreate(this.#isReal, folder, () => realpathSync(folder) === folder);
      return isReal ? lstatSync(join(this.ground.root, path)) : undefined;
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
    const { root, sampleId, allows } = this.ground;
    const [file, { size }] = [join(root, path), stat];
    if (stat.isDirectory()) {
      if (entry?.mode !== SUBMODULE) return undefined;
      const head = existsSync(join(file, ".git")) ? yield* findCommit(file, "HEAD") : undefined;
      return { mode: SUBMODULE, objectId: head ?? entry.objectId };
    }
    if (stat.isSymbolicLink()) {
      const target = readLink(file);
      return { mode: LINK, objectId: blobHash(target.length, sampleId).update(target).digest("hex"), size };
    }
    if (!stat.isFile()) return undefined;
    const own = this.trustsModes && stat.mode & 0o100 ? "100755" : "100644";
    const mode = this.trustsModes || !entry?.mode.startsWith("100") ? own : entry.mode;
    // An ignored file is only counted, so it need not be read unless it may be unchanged.
    if (!entry && !(yield* allows(path))) return { mode, objectId: "", size };
    const bytes = size <= MAX_FILE_BYTES ? readBounded(root, { path }) : undefined;
    const same = [entry, before].find((side) => side && bytes && isBlob(bytes, side.objectId));
    // Where git cannot make links, it writes their targets as files.
    if (same) return { mode: same.mode === LINK ? LINK : mode, objectId: same.objectId, size };
    const hash = blobHash(size, sampleId);
    for (const chunk of bytes ? [bytes] : chunksOf(openPlainFile(file))) {
      hash.update(chunk);
      yield;
    }
    return { mode, objectId: hash.digest("hex"), size };
  }
}
