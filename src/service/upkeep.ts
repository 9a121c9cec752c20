import { sum } from "../core/collections.js";
import type { Skip } from "../core/corpus.js";
import { merkleTreeOf } from "../indexer/merkle-trees.js";
import { NO_VECTORS, type VectorStatus } from "../indexer/vectors/vector-index.js";
import { countLanguages } from "../pack/file-map.js";
import { chosenFiles, select } from "../pack/select/selection.js";
import { bytesOnDisk } from "../store/layout.js";
import { headOf } from "./context.js";
import type { RequestContext } from "./request-context.js";
import type { Parsed } from "./requests.js";

export interface IndexResult {
  /** The Merkle root of the working tree. */
  rootHash: string;
  files: number;
  /** Contents that had to be outlined. Identical files count once. */
  parsed: number;
  /** The other files. */
  reused: number;
  /** Chunks that the model was asked to embed. A text that it has seen before does not count. */
  embedded: number;
  /** About how many tokens went to a remote embedder. */
  sentTokens: number;
  /** Of the whole workspace, after this run. */
  vectors: VectorStatus;
  /** Imports that point into the workspace, by whether a file is there. Absent when only some files were named. */
  imports?: { resolved: number; unresolved: number };
  skipped: Skip[];
  partlyParsed: Skip[];
  durationMs: number;
}

export interface Metrics {
  /** From 0 to 1, over lookups of outlines and token counts. */
  cacheHitRate: number;
  cacheHits: number;
  cacheMisses: number;
  /** Milliseconds a file. */
  avgParseTime: number;
  filesParsed: number;
  totalContextsGenerated: number;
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
  skipped: Skip[];
  partlyParsed: Skip[];
  storage: { home: string; indexBytes: number; cacheBytes: number; memoryBytes: number };
  metrics: Metrics;
  /** The searches and tasks in the query log. */
  loggedQueries: number;
}

export async function updateIndex(context: RequestContext, request: Parsed<"index">): Promise<IndexResult> {
  const { root, run, resources } = context;
  const start = performance.now();
  const selection = { ...context.selection(request), defaults: { patterns: [], exclude: [] } };
  const { corpus } = await context.corpus({});
  const files = chosenFiles(await select(corpus, selection, run));
  await corpus.index(files, request.force ?? false);
  // Linking needs every file, so it waits when only some are named.
  const isWhole = files.length === (await corpus.files()).length;
  const imports = isWhole ? await corpus.link(request.force ?? false) : undefined;
  const {
    embedded = 0,
    sentTokens = 0,
    problem,
  } = (await corpus.vectors?.complete(files, request.force ?? false)) ?? {};
  if (problem)
    run.warn(
      `Vectors are missing, so search goes by words alone where they are. ${problem.message} ${problem.hint}`,
    );
  await context.tidy();
  return {
    rootHash: merkleTreeOf(corpus.fileSet.records, root, resources.memory).hash,
    files: files.length,
    parsed: run.counts.parsed,
    reused: Math.max(0, files.length - run.counts.parsed),
    embedded,
    sentTokens,
    vectors: corpus.vectors?.status() ?? NO_VECTORS,
    imports,
    skipped: [...(await corpus.skipped())],
    partlyParsed: corpus.health().partlyParsed,
    durationMs: Math.round(performance.now() - start),
  };
}

export async function getStatus(context: RequestContext): Promise<Status> {
  const { store, memory } = context.resources;
  const { corpus } = await context.corpus({});
  const files = await corpus.files();
  const { pending, partlyParsed } = corpus.health();
  const updatedAt = store.updatedAt();
  const { home, index, artifacts } = store.layout;
  const behind = updatedAt === undefined ? "empty" : "stale";
  return {
    workspace: context.root,
    commitSha: await headOf(context),
    rootHash: merkleTreeOf(corpus.fileSet.records, context.root, memory).hash,
    state: pending > 0 ? behind : "current",
    files: files.length,
    pending,
    vectors: corpus.vectors?.status() ?? NO_VECTORS,
    updatedAt,
    sizeBytes: sum(files, ({ size }) => size),
    languages: countLanguages(files),
    skipped: [...(await corpus.skipped())],
    partlyParsed,
    storage: {
      home,
      indexBytes: bytesOnDisk(index),
      cacheBytes: bytesOnDisk(artifacts),
      memoryBytes: memory.bytes,
    },
    metrics: getMetrics(context),
    loggedQueries: store.queryCount(),
  };
}

export function getMetrics({ resources }: RequestContext): Metrics {
  const totals = resources.store.metrics();
  const total = (name: keyof RequestContext["run"]["counts"]): number => totals.get(name) ?? 0;
  return {
    cacheHitRate: total("cacheHits") / (total("cacheHits") + total("cacheMisses") || 1),
    cacheHits: total("cacheHits"),
    cacheMisses: total("cacheMisses"),
    avgParseTime: total("parseTimeMs") / (total("parsed") || 1),
    filesParsed: total("parsed"),
    totalContextsGenerated: total("contexts"),
  };
}
