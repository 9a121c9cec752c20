import { createHash, type Hash } from "node:crypto";
import type { Steps } from "../../core/steps.js";
import type { FileTimes } from "../file-set.js";
import { forEachMatch, git, gitFailure } from "./run-git.js";

export interface IndexEntry extends FileTimes {
  mode: string;
  objectId: string;
  size: number;
  /** `unwatched` is what git was told to take as unchanged, or to keep off the disk. `unsettled` has no content yet. */
  state?: "unwatched" | "unsettled";
}

const ENTRY =
  /(\d+) (\w+) (\d)\t([^\0]*)\0 +ctime: (\d+):(\d+)\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+)\tflags: (\w+)\n/gy;
const FLAGS = { assumeUnchanged: 0x8000, intentToAdd: 0x2000_0000, skipWorktree: 0x4000_0000 };

/** By path, what git's index has below a folder. */
export function* readIndex(
  folder: string,
  pathspecs: readonly string[] = [],
): Steps<Map<string, IndexEntry>> {
  const listing = yield* git(folder, ["ls-files", "--stage", "--debug", "-z", "--", ...pathspecs]);
  const entries = new Map<string, IndexEntry>();
  yield* forEachMatch(
    listing,
    ENTRY,
    ([, mode = "", objectId = "", stage, path = "", cs, cn, ms, mn, size, hex]) => {
      const [ctimeMs, mtimeMs] = [Number(cs) * 1e3 + Number(cn) / 1e6, Number(ms) * 1e3 + Number(mn) / 1e6];
      const state = stateOf(stage, Number(`0x${hex}`));
      entries.set(path, { mode, objectId, ctimeMs, mtimeMs, size: Number(size), state });
    },
  );
  if (entries.size === 0 && listing !== "") throw gitFailure("ls-files", "its listing has an unknown form");
  return entries;
}

function stateOf(stage: string | undefined, flags: number): IndexEntry["state"] {
  if (stage !== "0" || flags & FLAGS.intentToAdd) return "unsettled";
  return flags & (FLAGS.assumeUnchanged | FLAGS.skipWorktree) ? "unwatched" : undefined;
}

export function isUntouched(
  entry: IndexEntry,
  { size, mtimeMs = 0, ctimeMs = 0 }: Partial<FileTimes> & { size: number },
  indexedAt: number,
): boolean {
  // A file as young as the index may have been written again within the same tick.
  if (size !== entry.size || mtimeMs >= indexedAt) return false;
  // On Windows, git's second time is that of the file's creation.
  const ctimeGap = process.platform === "win32" ? 0 : Math.abs(ctimeMs - entry.ctimeMs);
  return Math.abs(mtimeMs - entry.mtimeMs) + ctimeGap < 0.01;
}

/** Once it has been given the bytes, its digest is their id, in a repository whose ids are like `objectId`. */
export function blobHash(size: number, objectId: string): Hash {
  return createHash(objectId.length > 40 ? "sha256" : "sha1").update(`blob ${size}\0`);
}

/** Git may store `\n` and check out `\r\n`, which is no change by the user. */
export function isBlob(bytes: Buffer, objectId: string): boolean {
  const matches = (data: Buffer): boolean =>
    blobHash(data.length, objectId).update(data).digest("hex") === objectId;
  return matches(bytes) || matches(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}
