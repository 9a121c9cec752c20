import type { RetrieverName } from "../config/names.js";
import type { RankingSettings } from "../config/settings-schema.js";
import type { ChunkType } from "../core/outline.js";
import type { Run } from "../core/run.js";
import { Packages } from "../rank/packages/packages.js";
import { Ranker, type RankRequest } from "../rank/ranker.js";
import type { RerankModel } from "../rank/rerank.js";
import type { ScoringContext } from "../rank/scorer.js";
import type { Choice } from "../rank/shortlist.js";
import { WorkingSetBoost } from "../rank/working-set.js";
import type { OpenFile } from "../retrieve/retriever.js";
import type { Corpus } from "../snapshot/corpus.js";
import { shownPath } from "../text/shown-path.js";
import { Collapser } from "./collapse/collapser.js";
import type { LikeRequest } from "./like/request.js";
import type { PackFileLoader } from "./plan/pack-file.js";
import { KnownCode } from "./select/have.js";
import { narrowToChunks } from "./select/kinds.js";
import { chosenFiles, type Selection, type SelectionRequest, select } from "./select/selection.js";
import { fileSpeltLike } from "./select/spelling.js";

/** The part of a request that packs, code maps and searches share. */
export interface PackContextRequest {
  selection: SelectionRequest;
  /** Paths from the root, each of which may end in `:LINE`. */
  openFiles: readonly string[];
  chunkTypes: readonly ChunkType[];
  retrievers: readonly RetrieverName[];
  rerankModel?: RerankModel;
  ranking: RankingSettings;
  like?: LikeRequest;
  /** Targets for the code that the caller has already. */
  have?: readonly string[];
}

/** The state of one request that choosing and ranking files needs. */
export interface PackContext extends ScoringContext {
  selection: Selection;
  known: KnownCode;
  loader: PackFileLoader;
  collapser: Collapser;
  retrievers: readonly RetrieverName[];
  rerankModel?: RerankModel;
  like?: LikeRequest;
  run: Run;
}

export async function createPackContext(
  corpus: Corpus,
  request: PackContextRequest,
  loader: PackFileLoader,
  run: Run,
): Promise<PackContext> {
  const chosen = await select(corpus, request.selection, run);
  const selection = await narrowToChunks(corpus, chosen, request.chunkTypes, run);
  const collapser = await Collapser.load(corpus, selection, run);
  // A request for a few files skips the cost of reading git's facts about all the others.
  const activity = await corpus.activity(
    request.selection.hasTask ? selection.scope : chosenFiles(selection),
  );
  const boost = new WorkingSetBoost(
    activity,
    await findOpen(corpus, request.openFiles, run),
    request.ranking,
  );
  const { retrievers, rerankModel, like } = request;
  return {
    corpus,
    selection,
    known: await KnownCode.resolve(corpus, request.have ?? [], run),
    loader,
    collapser,
    boost,
    retrievers,
    rerankModel,
    like,
    packages: new Packages(corpus, run),
    run,
  };
}

export function startRanker(
  context: PackContext & Pick<RankRequest, "isLookup">,
  task: string,
  acceptsChunk?: Choice["acceptsChunk"],
): Promise<Ranker> {
  const { scope, named } = context.selection;
  const pinned = named.filter(({ literal }) => literal).map(({ file }) => file.path);
  return Ranker.start({ ...context, task, scope, pinned, acceptsChunk });
}

/** An editor has all sorts of files open, so an unusable file only causes a warning. */
async function findOpen(corpus: Corpus, names: readonly string[], run: Run): Promise<OpenFile[]> {
  const table = await corpus.table();
  return names.flatMap((name) => {
    const whole = fileSpeltLike(table, name);
    if (whole) return { path: whole.path };
    const [, path = name, line] = /^(.+?):(\d{1,9})(?::\d{1,9})?$/s.exec(name) ?? [];
    const file = fileSpeltLike(table, path);
    if (file) return { path: file.path, line: Number(line) };
    run.warn(
      `The open file ${shownPath(corpus, path)} is not one of the workspace's files, so it counts for nothing.`,
    );
    return [];
  });
}
