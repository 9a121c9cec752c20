import { toTarget } from "../../config/real-path.js";
import { sum } from "../../core/collections.js";
import { relativePath } from "../../core/current-folder.js";
import type { Skip } from "../../core/files.js";
import { indexOfPath, rangeBelow } from "../../core/lists.js";
import { pathsNamed } from "../../indexer/consent.js";
import { NO_VECTORS, type VectorStatus } from "../../indexer/vectors/vector-index.js";
import type { Destination } from "../../models/destination.js";
import { rerankerDestination } from "../../models/models.js";
import { chosenFiles, select } from "../../pack/select/selection.js";
import { withWriterLock } from "../../store/writer-lock.js";
import { ON_DISK, type RequestContext, TIDY_AFTER_FILES } from "../request-context.js";
import type { Parsed } from "../requests.js";

export interface IndexResult {
  /** The Merkle root of the working tree. */
  rootHash: string;
  files: number;
  /** The number of distinct contents that were parsed. Identical files count once. */
  parsed: number;
  /** The number of files that did not have to be parsed. */
  reused: number;
  /** The number of chunks that the model was asked to embed. A text that it has seen before does not count. */
  embedded: number;
  /** About how many tokens went to a remote embedder. */
  sentTokens: number;
  /** The state of the whole workspace's vectors after this run. */
  vectors: VectorStatus;
  /**
   * The imports that point into the workspace, by whether their file was found. It is absent if only some files were
   * named.
   */
  imports?: { resolved: number; unresolved: number };
  skipped: Skip[];
  partlyParsed: Skip[];
  durationMs: number;
}

export interface Invalidated {
  workspace: string;
  /** The number of files that were read again. */
  files: number;
}

export async function updateIndex(context: RequestContext, request: Parsed<"index">): Promise<IndexResult> {
  const { run } = context;
  // In a temporary home, a remote embedder's vectors would be paid for and then thrown away.
  if (context.resources.embedding?.choice.isRemote) context.requireLastingHome();
  const start = performance.now();
  // Someone who runs `index` has probably changed a file, so the parser starts while the files are scanned.
  context.resources.pool.start();
  const selection = {
    ...context.selection(request),
    defaults: { patterns: [], exclude: [] },
    coversWorkspace: true,
  };
  const { corpus } = await context.corpus(ON_DISK);
  const files = chosenFiles(await select(corpus, selection, run));
  // Linking needs every file, so it is put off when only some files are named.
  const isWhole = files.length === (await corpus.files()).length;
  const graph = isWhole ? await corpus.indexAll(request.force ?? false) : undefined;
  if (!graph) await corpus.index(files, request.force ?? false);
  const reranker = rerankerDestination(context.settings.reranking);
  const destinations = [reranker, context.resources.embedding?.choice.destination].flatMap(
    (each) => each ?? [],
  );
  const only = selection.targets.length === 0 ? folderToSend(context, destinations) : "";
  const paths = only ? [only] : pathsNamed(selection.targets, files);
  const embeddable = only ? files.slice(...rangeBelow(files, only)) : files;
  if (reranker) context.resources.consent.grant(reranker, paths);
  const {
    embedded = 0,
    sentTokens = 0,
    problem,
  } = (await corpus.vectors?.complete(embeddable, { force: request.force ?? false, paths })) ?? {};
  if (problem)
    run.warn(
      `Vectors are missing, so search goes by words alone where they are. ${problem.message} ${problem.hint}`,
    );
  // After a small edit, reading the history and checking every other index would take longer than all the rest.
  const isThorough = run.counts.parsed === 0 || run.counts.parsed > TIDY_AFTER_FILES;
  if (isThorough && isWhole) await corpus.history();
  await (isThorough ? context.tidy() : context.tidyIfDue());
  return {
    rootHash: await context.workspace.tree.rootHash(corpus.fileSet.records, run),
    files: files.length,
    parsed: run.counts.parsed,
    reused: Math.max(0, files.length - run.counts.parsed),
    embedded,
    sentTokens,
    vectors: corpus.vectors?.status() ?? NO_VECTORS,
    imports: graph?.countImports(),
    skipped: [...(await corpus.skipped())],
    partlyParsed: corpus.health().partlyParsed,
    durationMs: Math.round(performance.now() - start),
  };
}

/**
 * Returns the only folder that may be sent to a remote model, or empty text for the whole repository. A user who runs
 * `index` in a subfolder has not agreed to send the rest.
 */
function folderToSend({ run, resources }: RequestContext, destinations: readonly Destination[]): string {
  const unasked = run.currentFolder && destinations.find((each) => !resources.consent.allowed(each)?.isAll);
  if (!unasked) return "";
  run.warn(
    `Only this folder may be sent to ${unasked.description}. \`repobrief index ${relativePath(run, "")}\` allows the whole repository.`,
  );
  return run.currentFolder;
}

export async function clear(
  { root, run, runtime, workspace, resources: { store } }: RequestContext,
  { all = false, queries = false }: Parsed<"clear">,
): Promise<{ workspace: string }> {
  await runtime.afterReply.settled();
  if (queries) await store.eraseQueries(run.currentFolder);
  if (queries && !all) return { workspace: root };
  await withWriterLock(store.layout.lock, run, () => store.clear(all));
  workspace.forgetStats();
  runtime.forgetMemory();
  return { workspace: root };
}

/** Reads these files and folders again, or all of them, even if their timestamps are unchanged. */
export async function invalidate(
  context: RequestContext,
  { files = [""] }: Parsed<"invalidate">,
): Promise<Invalidated> {
  const paths = files.map((path) => toTarget(context.root, path));
  context.workspace.tree.distrust(paths);
  const { records } = await context.workingTree();
  const isWithinPaths = new Uint8Array(records.length);
  for (const path of paths) {
    isWithinPaths.fill(1, ...rangeBelow(records, path));
    const index = indexOfPath(records, path);
    if (index !== undefined) isWithinPaths[index] = 1;
  }
  return { workspace: context.root, files: sum(isWithinPaths, Number) };
}
