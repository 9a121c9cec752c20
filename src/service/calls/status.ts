import { dirname } from "node:path";
import { sum } from "../../core/collections.js";
import type { Skip } from "../../core/files.js";
import { NO_VECTORS, type VectorStatus } from "../../indexer/vectors/vector-index.js";
import { countLanguages } from "../../pack/file-map.js";
import { bytesOnDisk } from "../../store/layout.js";
import type { LoggedQuery } from "../../store/query-log.js";
import { readHead } from "../../workspace/activity.js";
import { ON_DISK, type RequestContext } from "../request-context.js";
import type { Parsed } from "../requests.js";
import { describePolling } from "../scheduling/workspace-manager.js";

export interface Metrics {
  /** The share of lookups of outlines and token counts that hit a cache, from 0 to 1. */
  cacheHitRate: number;
  cacheHits: number;
  cacheMisses: number;
  /** In milliseconds per file. */
  avgParseTime: number;
  filesParsed: number;
  totalContextsGenerated: number;
  /** The tokens in all the packs' texts. */
  totalTokensPacked: number;
  totalSearches: number;
  /** In milliseconds per request. */
  avgContextTime: number;
  avgSearchTime: number;
}

export interface Status {
  workspace: string;
  commitSha?: string;
  rootHash: string;
  state: "empty" | "stale" | "current";
  files: number;
  /** The files that the next task or `index` will have to index. */
  pending: number;
  vectors: VectorStatus;
  updatedAt?: number;
  sizeBytes: number;
  languages: Record<string, number>;
  /** The `.aiignore` files, and other tools' privacy files, that apply. */
  ignoreFiles: string[];
  skipped: Skip[];
  partlyParsed: Skip[];
  /**
   * `dataFolder` has what the user saved, and `home` has everything else. They are the same folder if the home was
   * named.
   */
  storage: { home: string; dataFolder: string; indexBytes: number; cacheBytes: number; memoryBytes: number };
  metrics: Metrics;
  /** The searches and tasks in the query log. */
  loggedQueries: number;
  /** If no folder is watched, each request scans the workspace. `isIndexing` refers to background indexing. */
  watch: { folders: number; isIndexing: boolean; problem?: string };
}

export interface QueryLog {
  /** Newest first. */
  queries: LoggedQuery[];
  total: number;
}

const DEFAULT_QUERY_LIMIT = 20;

export async function getStatus(context: RequestContext, isIndexing: boolean): Promise<Status> {
  const { store, memory } = context.resources;
  const { corpus } = await context.corpus(ON_DISK);
  const files = await corpus.files();
  const { pending, partlyParsed } = corpus.health();
  const updatedAt = context.resources.index.search.updatedAt;
  const { home, artifacts, user } = store.layout;
  const { watchedFolders, watchProblem } = context.workspace.tree;
  const failure = store.notes.failure();
  if (failure) context.run.warn(failure);
  const behind = updatedAt === undefined ? "empty" : "stale";
  return {
    workspace: context.root,
    commitSha: await readHead(context.root, context.resources),
    rootHash: await context.workspace.tree.rootHash(corpus.fileSet.records, context.run),
    state: pending > 0 ? behind : "current",
    files: files.length,
    pending,
    vectors: corpus.vectors?.status() ?? NO_VECTORS,
    updatedAt,
    sizeBytes: sum(files, ({ size }) => size),
    languages: countLanguages(files),
    ignoreFiles: (await context.workingTree()).rules.aiRuleFiles,
    skipped: [...(await corpus.skipped())],
    partlyParsed,
    storage: {
      home,
      dataFolder: dirname(user),
      indexBytes: store.folder.bytes,
      cacheBytes: bytesOnDisk(artifacts),
      memoryBytes: memory.bytes,
    },
    metrics: await getMetrics(context),
    loggedQueries: store.queryCount(),
    watch: {
      folders: watchedFolders ?? 0,
      isIndexing,
      ...(watchProblem && { problem: describePolling(watchProblem) }),
    },
  };
}

export async function getMetrics(context: RequestContext): Promise<Metrics> {
  await context.earlierWrites();
  const totals = context.resources.store.metrics();
  const total = (name: keyof RequestContext["run"]["counts"]): number => totals.get(name) ?? 0;
  return {
    cacheHitRate: total("cacheHits") / (total("cacheHits") + total("cacheMisses") || 1),
    cacheHits: total("cacheHits"),
    cacheMisses: total("cacheMisses"),
    avgParseTime: total("parseTimeMs") / (total("parsed") || 1),
    filesParsed: total("parsed"),
    totalContextsGenerated: total("contexts"),
    totalTokensPacked: total("contextTokens"),
    totalSearches: total("searches"),
    avgContextTime: total("contextTimeMs") / (total("contexts") || 1),
    avgSearchTime: total("searchTimeMs") / (total("searches") || 1),
  };
}

export async function getQueries(
  context: RequestContext,
  { limit = DEFAULT_QUERY_LIMIT }: Parsed<"queries">,
): Promise<QueryLog> {
  await context.earlierWrites();
  const { store } = context.resources;
  return { queries: store.queries(limit), total: store.queryCount() };
}
