import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { folderOf } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import type { FileRecord, FileSet, FileTimes } from "../file-set.js";
import type { GitNotes } from "./history.js";
import { gitFailure, runGit } from "./run-git.js";

export interface ChangesRequest {
  files: FileSet;
  records: readonly FileRecord[];
  /** Absent before the first commit. */
  head: string | undefined;
  indexFile: string;
}

interface IndexEntry extends FileTimes {
  mode: string;
  objectId: string;
  size: number;
}

const ENTRY =
  /(\d+) (\w+) \d\t([^\0]*)\0 +ctime: (\d+):(\d+)\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+).*\n/gy;
/** Up to this many files are named to git, which then skips the rest of its index. */
const MAX_PATHSPECS = 50;
const VERDICTS = "same as in git";

/**
 * The records that are untracked, staged or edited. `git status` would run the repository's filters,
 * so this does the same by itself: it trusts the times in git's index, and hashes where they differ.
 */
export async function findUncommitted(request: ChangesRequest, notes: GitNotes, run: Run): Promise<string[]> {
  const { files, records, head, indexFile } = request;
  if (!head) return records.map(({ path }) => path);
  const only = records.length > MAX_PATHSPECS ? [] : pathspecsOf(records);
  const [listing, staging] = await Promise.all([
    runGit(files.root, ["ls-files", "--stage", "--debug", "-z", "--", ...only]),
    runGit(files.root, [
      "diff-index",
      "--cached",
      "--no-renames",
      "--name-only",
      "--relative",
      "-z",
      head,
      "--",
      ...only,
    ]),
  ]);
  const entries = readEntries(listing);
  const staged = new Set(staging.split("\0"));
  const indexedAt = statSync(indexFile, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // In a copied repository no times match, and every file would be read on every request.
  const known = new Map(notes.get<[string, boolean][]>(VERDICTS));
  const verdicts = new Map<string, boolean>();

  const changed: string[] = [];
  for (const record of records) {
    const { path } = record;
    const entry = entries.get(path);
    if (entry ? staged.has(path) : !isInSubmodule(path, entries)) changed.push(path);
    else if (entry?.mode.startsWith("100") && !isUntouched(entry, record, files.timesOf?.(path), indexedAt)) {
      await run.pause();
      const key = `${record.hash} ${entry.objectId}`;
      verdicts.set(key, known.get(key) ?? isBlob(await files.read(record), entry.objectId));
      if (!verdicts.get(key)) changed.push(path);
    }
  }
  if (only.length === 0 && [...verdicts.keys()].some((key) => !known.has(key)))
    await notes.put({ [VERDICTS]: [...verdicts] });
  return changed;
}

/** Each file and, as a folder, each submodule that it may lie in. */
function pathspecsOf(records: readonly FileRecord[]): string[] {
  const specs = new Set<string>();
  for (const { path } of records) {
    specs.add(`:(literal)${path}`);
    // A glob matches the entry itself, where a plain name would match all that is below it.
    for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder))
      specs.add(`:(glob)${folder.replace(/[\\*?[]/g, "\\$&").replace(/.$/u, "[$&]")}`);
  }
  return [...specs];
}

function readEntries(listing: string): Map<string, IndexEntry> {
  const entries = new Map<string, IndexEntry>();
  for (const [, mode = "", objectId = "", path = "", cs, cn, ms, mn, size] of listing.matchAll(ENTRY)) {
    const [ctimeMs, mtimeMs] = [Number(cs) * 1e3 + Number(cn) / 1e6, Number(ms) * 1e3 + Number(mn) / 1e6];
    entries.set(path, { mode, objectId, ctimeMs, mtimeMs, size: Number(size) });
  }
  if (entries.size === 0 && listing !== "") throw gitFailure("ls-files", "its listing has an unknown form");
  return entries;
}

function isInSubmodule(path: string, entries: ReadonlyMap<string, IndexEntry>): boolean {
  const folder = folderOf(path);
  return folder !== "" && (entries.get(folder)?.mode === "160000" || isInSubmodule(folder, entries));
}

function isUntouched(
  entry: IndexEntry,
  { size }: FileRecord,
  times: FileTimes | undefined,
  indexedAt: number,
): boolean {
  // A file as young as the index may have been written again within the same tick.
  if (!times || size !== entry.size || times.mtimeMs >= indexedAt) return false;
  return Math.abs(times.mtimeMs - entry.mtimeMs) + Math.abs(times.ctimeMs - entry.ctimeMs) < 0.01;
}

/** Git may store `\n` and check out `\r\n`, which is no change by the user. */
function isBlob(bytes: Buffer, objectId: string): boolean {
  const matches = (data: Buffer): boolean =>
    createHash(objectId.length > 40 ? "sha256" : "sha1")
      .update(`blob ${data.length}\0`)
      .update(data)
      .digest("hex") === objectId;
  return matches(bytes) || matches(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}
