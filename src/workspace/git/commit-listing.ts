import { RepobriefError } from "../../core/errors.js";
import { byPath } from "../../core/paths.js";
import type { Run } from "../../core/run.js";
import { runLater } from "../../core/steps.js";
import { plural } from "../../text/wording.js";
import { packHashes, unpackHashes } from "../column-cache.js";
import { MAX_FILE_BYTES } from "../file-bytes.js";
import { type Content, contentOf, describeContent, oversizedContent } from "../file-set.js";
import type { BlobReader } from "./blob-reader.js";
import { blobSizes } from "./blobs.js";
import { emptyTree } from "./diff/changed-paths.js";
import { findTop, indexStamp } from "./git-folder.js";
import { GitIndex } from "./git-index.js";
import type { GitMemory } from "./git-memory.js";
import { LINK, SUBMODULE } from "./modes.js";
import { runGit } from "./run-git.js";

type Place = { path: string; objectId: string };
type TreeEntry = Place & { mode: string };
type FileEntry = Place & Content & { type: "file" };

export type CommitEntry =
  FileEntry | (Place & { type: "link"; target: string }) | (Place & { type: "submodule" });

/**
 * A commit's entries below one folder, sorted by path. No ignore rules are applied,
 * so a listing never goes stale.
 */
export type CommitListing = readonly CommitEntry[];

export interface ListingRequest {
  folder: string;
  /** The commit is absent for the staged files. */
  commit?: string;
  /** Restricts the listing to these files. Such a listing is not stored. */
  only?: readonly string[];
  blobs(): BlobReader;
}

/**
 * Ordinary files are stored as columns. The few links, submodules and skipped files are stored in `others`.
 */
interface StoredListing {
  key: string;
  paths: string[];
  /** The concatenated ids, which all have the same length. */
  objectIds: string;
  hashes: Uint8Array;
  sizes: Float64Array;
  encodings: (string | null)[];
  others: CommitEntry[];
}

/**
 * The stored listings, newest first. Each uses one of a fixed number of slots, and the oldest is overwritten.
 */
interface Catalog {
  listings: { key: string; folder: string; slot: number }[];
}

const CATALOG = "commit-listings";
const LISTINGS_KEPT = 16;
/**
 * This many recent listings are searched for known blobs, since a new commit shares
 * most of its blobs with them.
 */
const LISTINGS_REUSED = 2;
/** An entry of `ls-tree`, or of `ls-files --stage`. */
export const TREE_ENTRY = /(\d+) (?:blob |commit )?(\w+)(?: \d)?\t([^\0]*)\0/gy;
/** Enough requests in flight to keep git busy. */
const READ_AHEAD = 16;

/** Returns a key that is equal only for equal listings. */
export function listingKey({ folder, commit }: Pick<ListingRequest, "folder" | "commit">): string {
  return `${commit ?? indexStamp(findTop(folder) ?? folder)} ${folder}`;
}

export async function loadCommitListing(
  request: ListingRequest,
  memory: GitMemory,
  run: Run,
): Promise<CommitListing> {
  const { folder, only } = request;
  const cache = only ? undefined : memory.cache;
  const key = listingKey(request);
  const catalog = (): Catalog["listings"] => cache?.read<Catalog>(CATALOG)?.listings ?? [];
  const read = (entry: Catalog["listings"][number]): CommitListing | undefined => {
    const stored = cache?.read<StoredListing>(`commit-listing-${entry.slot}`);
    // Another process may have taken the slot.
    return stored?.key === entry.key ? unpack(stored) : undefined;
  };
  const recent = catalog().filter((each) => each.folder === folder);
  const same = recent.find((each) => each.key === key);
  const cached = same && read(same);
  if (cached) return cached;

  const known = new Map<string, Content>();
  for (const earlier of recent.slice(0, LISTINGS_REUSED))
    for (const entry of read(earlier) ?? []) if (entry.type === "file") known.set(entry.objectId, entry);
  const listing = await readListing(request, known, memory, run);
  const kept = catalog()
    .filter((each) => each.key !== key)
    .slice(0, LISTINGS_KEPT - 1);
  let slot = 0;
  while (kept.some((each) => each.slot === slot)) slot++;
  cache?.write(`commit-listing-${slot}`, () => pack(key, listing));
  cache?.write(CATALOG, (): Catalog => ({ listings: [{ key, folder, slot }, ...kept] }));
  return listing;
}

/** `known` holds the contents that need not be read again, by object id. */
async function readListing(
  { folder, commit, only, blobs }: ListingRequest,
  known: ReadonlyMap<string, Content>,
  memory: GitMemory,
  run: Run,
): Promise<CommitListing> {
  const entries =
    commit === undefined ? await listStaged(folder, memory, run) : await listCommit(folder, commit, only);
  const ids = entries.flatMap(({ mode, objectId }) =>
    mode === SUBMODULE || known.has(objectId) ? [] : objectId,
  );
  const sizes = await runLater(blobSizes(folder, ids), run);
  const lacking = ids.filter((id) => !sizes.has(id)).length;
  if (lacking > 0) {
    const sides = `${await runLater(emptyTree(folder), run)} ${commit ?? "--cached"}`;
    throw new RepobriefError(
      "git_failed",
      `This partial clone lacks ${plural(lacking, "file")} of ${commit?.slice(0, 12) ?? "those that are staged"}, and repobrief never fetches.`,
      `Run \`git diff --shortstat ${sides}\`, which fetches what a partial clone lacks.`,
    );
  }
  const toEntry = async ({ mode, objectId, path }: TreeEntry): Promise<CommitEntry> => {
    const length = known.get(objectId)?.size ?? sizes.get(objectId) ?? 0;
    const read = (): Promise<Buffer> => blobs().read(objectId);
    if (mode === SUBMODULE) return { type: "submodule", path, objectId };
    const isOversized = length > MAX_FILE_BYTES;
    if (mode === LINK) return { type: "link", path, objectId, target: isOversized ? "" : `${await read()}` };
    const content = isOversized
      ? oversizedContent(length)
      : (known.get(objectId) ?? describeContent(await read()));
    return { type: "file", path, objectId, ...contentOf(content) };
  };

  const listing: CommitEntry[] = [];
  for (let start = 0; start < entries.length; start += READ_AHEAD) {
    await run.pause();
    run.progress("reading", start, entries.length);
    listing.push(...(await Promise.all(entries.slice(start, start + READ_AHEAD).map(toEntry))));
  }
  return listing.sort(byPath);
}

async function listCommit(
  folder: string,
  commit: string,
  only: readonly string[] = [],
): Promise<TreeEntry[]> {
  const specs = only.map((path) => `:(literal)${path}`);
  const listing = await runGit(folder, ["ls-tree", "-r", "-z", commit, "--", ...specs]);
  return Array.from(listing.matchAll(TREE_ENTRY), ([, mode = "", objectId = "", path = ""]) => ({
    mode,
    objectId,
    path,
  }));
}

async function listStaged(folder: string, memory: GitMemory, run: Run): Promise<TreeEntry[]> {
  const index = await runLater(GitIndex.load(findTop(folder) ?? folder, folder, memory), run);
  return index.paths.map((_, row) => index.entry(row)).filter(({ state }) => state !== "unsettled");
}

function isInColumns(entry: CommitEntry): entry is FileEntry {
  return entry.type === "file" && !entry.skipReason && !entry.declaredLanguage;
}

function pack(key: string, listing: CommitListing): StoredListing {
  const files = listing.filter(isInColumns);
  return {
    key,
    paths: files.map(({ path }) => path),
    objectIds: files.map(({ objectId }) => objectId).join(""),
    hashes: packHashes(files.map(({ hash }) => hash)),
    sizes: new Float64Array(files.map(({ size }) => size)),
    encodings: files.map(({ encoding }) => encoding),
    others: listing.filter((entry) => !isInColumns(entry)),
  };
}

function unpack({ paths, objectIds, hashes, sizes, encodings, others }: StoredListing): CommitListing {
  const [hashAt, idLength] = [unpackHashes(hashes), objectIds.length / paths.length];
  const files = paths.map(
    (path, row): CommitEntry => ({
      type: "file",
      path,
      objectId: objectIds.slice(row * idLength, (row + 1) * idLength),
      hash: hashAt(row),
      size: sizes[row] as number,
      encoding: encodings[row] as string | null,
    }),
  );
  return others.length === 0 ? files : files.concat(others).sort(byPath);
}
