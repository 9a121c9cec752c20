import type { Run } from "../../core/run.js";
import { sha256 } from "../../core/sha256.js";
import { runLater } from "../../core/steps.js";
import { type Content, describeContent, MAX_FILE_BYTES, oversizedContent } from "../file-set.js";
import type { BlobReader } from "./blob-reader.js";
import { readIndex } from "./index-entries.js";
import { LINK, SUBMODULE } from "./modes.js";
import { git, gitFailure, runGit } from "./run-git.js";

type Place = { path: string; objectId: string };

export type SnapshotEntry =
  | (Place & Content & { type: "file" })
  | (Place & { type: "link"; target: string })
  | (Place & { type: "submodule" });

/** All that a commit holds below one folder. No rule has been applied, so it never goes out of date. */
export type Snapshot = readonly SnapshotEntry[];

export interface SnapshotCache {
  get(key: string): Snapshot | undefined;
  /** The last few. A new commit shares most of its blobs with them. */
  recent(): Snapshot[];
  put(key: string, snapshot: Snapshot): Promise<void>;
}

export interface SnapshotRequest {
  folder: string;
  /** Absent for what is staged. */
  commit?: string;
  /** With these, it has no other file, and is not stored. */
  only?: readonly string[];
  blobs(): BlobReader;
}

const TREE_LINE = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s;
/** Enough requests in flight to keep git busy. */
const READ_AHEAD = 16;

export async function loadSnapshot(
  request: SnapshotRequest,
  cache: SnapshotCache,
  run: Run,
): Promise<Snapshot> {
  const { folder, commit, only } = request;
  const staged = commit === undefined ? await listStaged(folder, run) : undefined;
  const key = `${commit ?? sha256(staged?.join("\0") ?? "")} ${folder}`;
  const cached = only ? undefined : cache.get(key);
  if (cached) return cached;

  const known = new Map<string, Content>();
  for (const entry of only ? [] : cache.recent().flat())
    if (entry.type === "file") known.set(entry.objectId, entry);
  const toEntry = async (line: string): Promise<SnapshotEntry> => {
    const [, mode, objectId = "", length, path = ""] = TREE_LINE.exec(line) ?? [];
    const read = (): Promise<Buffer> => request.blobs().read(objectId);
    // Some versions of git give no size, and no error, for a blob that a partial clone lacks.
    if (length === "BAD")
      throw gitFailure("ls-tree", `the promisor remote has ${path}, and this clone does not`);
    if (mode === SUBMODULE) return { type: "submodule", path, objectId };
    const isOversized = Number(length) > MAX_FILE_BYTES;
    if (mode === LINK) return { type: "link", path, objectId, target: isOversized ? "" : `${await read()}` };
    const { hash, size, encoding } = isOversized
      ? oversizedContent(Number(length))
      : (known.get(objectId) ?? describeContent(await read()));
    return { type: "file", path, objectId, hash, size, encoding };
  };

  const specs = only ? ["--", ...only.map((path) => `:(literal)${path}`)] : [];
  const lines =
    staged ??
    (await runGit(folder, ["ls-tree", "-r", "-l", "-z", `${commit}`, ...specs])).split("\0").slice(0, -1);
  const snapshot: SnapshotEntry[] = [];
  for (let start = 0; start < lines.length; start += READ_AHEAD) {
    await run.pause();
    run.progress("reading", start, lines.length);
    snapshot.push(...(await Promise.all(lines.slice(start, start + READ_AHEAD).map(toEntry))));
  }
  if (!only) await cache.put(key, snapshot);
  return snapshot;
}

/** Git's index, in the lines that `ls-tree` would give for it. */
async function listStaged(folder: string, run: Run): Promise<string[]> {
  const entries = [...(await runLater(readIndex(folder), run))].filter(
    ([, { state }]) => state !== "unsettled",
  );
  const input = entries.map(([, { objectId }]) => `${objectId}\n`).join("");
  const answers = (await runLater(git(folder, ["cat-file", "--batch-check"], { input }), run)).split("\n");
  return entries.map(([path, { mode, objectId }], at) => {
    const size = mode === SUBMODULE ? "-" : (answers[at]?.split(" ")[2] ?? "BAD");
    return `${mode} object ${objectId} ${size}\t${path}`;
  });
}
