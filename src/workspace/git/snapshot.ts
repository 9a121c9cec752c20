import type { Run } from "../../core/run.js";
import { type Content, describeContent, MAX_FILE_BYTES, oversizedContent } from "../file-set.js";
import type { BlobReader } from "./blob-reader.js";
import { gitFailure, runGit } from "./run-git.js";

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
  commit: string;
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
  const key = `${request.commit} ${request.folder}`;
  const cached = cache.get(key);
  if (cached) return cached;

  const known = new Map<string, Content>();
  for (const entry of cache.recent().flat()) if (entry.type === "file") known.set(entry.objectId, entry);
  const toEntry = async (line: string): Promise<SnapshotEntry> => {
    const [, mode, objectId = "", length, path = ""] = TREE_LINE.exec(line) ?? [];
    const read = (): Promise<Buffer> => request.blobs().read(objectId);
    // Some versions of git give no size, and no error, for a blob that a partial clone lacks.
    if (length === "BAD")
      throw gitFailure("ls-tree", `the promisor remote has ${path}, and this clone does not`);
    if (mode === "160000") return { type: "submodule", path, objectId };
    const isOversized = Number(length) > MAX_FILE_BYTES;
    if (mode === "120000")
      return { type: "link", path, objectId, target: isOversized ? "" : `${await read()}` };
    const { hash, size, encoding } = isOversized
      ? oversizedContent(Number(length))
      : (known.get(objectId) ?? describeContent(await read()));
    return { type: "file", path, objectId, hash, size, encoding };
  };

  const lines = (await runGit(request.folder, ["ls-tree", "-r", "-l", "-z", request.commit])).split("\0");
  lines.pop();
  const snapshot: SnapshotEntry[] = [];
  for (let start = 0; start < lines.length; start += READ_AHEAD) {
    await run.pause();
    run.progress("reading", start, lines.length);
    snapshot.push(...(await Promise.all(lines.slice(start, start + READ_AHEAD).map(toEntry))));
  }
  await cache.put(key, snapshot);
  return snapshot;
}
