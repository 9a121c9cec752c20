import { mapLimited } from "../core/concurrency.js";
import type { CorpusFile } from "../core/files.js";
import { findPath } from "../core/lists.js";
import { byPath } from "../core/paths.js";
import { sha256 } from "../core/sha256.js";
import { ownPath, teamPath } from "../core/team-paths.js";
import { languageOf } from "../outline/languages.js";
import { FileTable } from "../snapshot/file-table.js";
import type { MemoryCache } from "../store/memory-cache.js";
import { type Cluster, MAX_CONCURRENT_CALLS } from "./cluster.js";
import { type DocumentRef, type SearchResult, searchAll } from "./documents.js";
import { type Head, HeadMovedError, readHeads } from "./heads.js";
import type { Mount } from "./mount.js";
import { readEntries } from "./pages.js";

/** A file in the cluster has `id`. A file that the workspace has changed has `localPath`. */
export interface TeamFile extends CorpusFile {
  id?: string;
  localPath?: string;
  /** The model that made the file's vectors. */
  model?: string;
}

interface Listing {
  /** Identifies the listing's content. */
  key: string;
  files: readonly TeamFile[];
  byId: ReadonlyMap<string, TeamFile>;
}

/** The estimated memory of one file, including the columns that ranking derives from the list. */
const BYTES_PER_FILE = 400;

const tables = new WeakMap<readonly TeamFile[], FileTable>();

/** The files of some repositories, each at one commit, with the workspace overlaid on its own repository. */
export class TeamSnapshot {
  private constructor(
    readonly cluster: Cluster,
    readonly heads: readonly Head[],
    readonly mounts: readonly Mount[],
    /** Sorted by path. */
    readonly files: readonly TeamFile[],
    private readonly listings: ReadonlyMap<string, Listing>,
  ) {}

  static async take(
    cluster: Cluster,
    memory: MemoryCache,
    chosen: readonly Head[],
    mounts: readonly Mount[],
  ): Promise<TeamSnapshot> {
    const topOf = ({ name }: Head): { path: string } => ({ path: teamPath(name, "") });
    const heads = chosen.toSorted((a, b) => byPath(topOf(a), topOf(b)));
    const listings = await mapLimited(heads, MAX_CONCURRENT_CALLS, async (head) => {
      const shared = await listingOf(cluster, memory, head);
      const mount = mounts.find((each) => each.head.name === head.name);
      return mount ? overlaid(shared, mount) : shared;
    });
    // Reusing the same array also reuses what the ranker has derived from it.
    const key = `team files ${sha256(listings.map((listing) => listing.key).join())}`;
    const known = memory.get<TeamFile[]>(key);
    const files = known ?? listings.flatMap((listing) => listing.files);
    if (!known) memory.set(key, files, files.length * BYTES_PER_FILE);
    return new TeamSnapshot(
      cluster,
      heads,
      mounts,
      files,
      new Map(heads.map(({ name }, at) => [name, listings[at] as Listing])),
    );
  }

  get table(): FileTable {
    const table = tables.get(this.files) ?? new FileTable(this.files);
    tables.set(this.files, table);
    return table;
  }

  get repos(): string[] {
    return this.heads.map(({ name }) => name);
  }

  /** Maps hits to files, and drops documents of other commits and those that the workspace overrides. */
  filesOf(hits: readonly DocumentRef[]): TeamFile[] {
    return hits.flatMap(({ repo, id }) => {
      const shared = this.listings.get(repo)?.byId.get(id);
      const file: TeamFile | undefined = shared && findPath(this.files, shared.path);
      return file?.id === id ? file : [];
    });
  }

  /**
   * Runs searches, and then checks the heads. A push deletes nothing before it has replaced the head, so unchanged
   * heads prove that the searches saw every file.
   */
  async search(searches: readonly object[]): Promise<SearchResult[]> {
    if (this.heads.length === 0) return searches.map(() => ({ hits: [], total: 0, counts: {} }));
    const found = await searchAll(this.cluster, this.repos, searches);
    const now = await readHeads(this.cluster, this.repos);
    const moved = this.heads.find(({ name, generation }) => now.get(name)?.head.generation !== generation);
    if (moved) throw new HeadMovedError(moved.name);
    return found;
  }
}

async function listingOf(cluster: Cluster, memory: MemoryCache, head: Head): Promise<Listing> {
  const key = `team listing ${sha256(head.entries.map(({ id }) => id).join())}`;
  const known = memory.get<Listing>(key);
  if (known) return known;
  const files = (await readEntries(cluster, head)).map(({ path, id, hash, size, model, language }) => ({
    ...{ repo: head.name, path: teamPath(head.name, path), language: language ?? languageOf(path) },
    ...{ id, hash, size, model },
  }));
  return memory.set(
    key,
    { key, files, byId: new Map(files.map((file) => [file.id, file])) },
    files.length * BYTES_PER_FILE,
  );
}

/**
 * Overlays the workspace on a listing. The cluster still serves the unchanged files, so the workspace needs no index.
 */
async function overlaid(shared: Listing, mount: Mount): Promise<Listing> {
  const [same, changed]: [Set<TeamFile>, TeamFile[]] = [new Set(), []];
  for (const local of await mount.corpus.files()) {
    const path = mount.teamPathOf(local.path);
    if (path === undefined) continue;
    const pushed = findPath(shared.files, path);
    if (pushed?.hash === local.hash) same.add(pushed);
    else changed.push({ ...local, hash: local.hash, repo: mount.head.name, path, localPath: local.path });
  }
  const isKept = (file: TeamFile): boolean => same.has(file) || !mount.covers(ownPath(file.path));
  const hidden = shared.files.filter((file) => !isKept(file)).map(({ id }) => id);
  if (hidden.length + changed.length === 0) return shared;
  const files = [...shared.files.filter(isKept), ...changed].sort(byPath);
  return { key: sha256(JSON.stringify([shared.key, hidden, changed])), files, byId: shared.byId };
}
