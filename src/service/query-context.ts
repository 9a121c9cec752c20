import { RETRIEVER_NAMES } from "../config/names.js";
import type { Settings } from "../config/settings-schema.js";
import type { RelatedIssue } from "../core/issue.js";
import type { Run } from "../core/run.js";
import { ModelError } from "../models/model.js";
import type { Models } from "../models/models.js";
import type { PackContextRequest } from "../pack/pack-context.js";
import type { SelectionRequest } from "../pack/select/selection.js";
import type { RerankModel } from "../rank/rerank.js";
import type { Corpus } from "../snapshot/corpus.js";
import type { Scoping } from "./corpora.js";
import type { QueryEntry } from "./query-log.js";

/** The files that an answer is made from. */
export interface Opened {
  corpus: Corpus;
  /** The commit that was read, or the commit that the working tree is on. */
  commit(): Promise<string | undefined>;
  /**
   * Call this once the answer is made. It logs the query, if any, and returns whether the index was complete. `links`
   * says whether the graph that the answer used was complete.
   */
  conclude(query?: QueryEntry, links?: "complete" | "partial"): Promise<"complete" | "partial">;
}

/** What a search or a pack needs from its source, which is either one workspace or the team index. */
export interface QueryContext {
  /** Empty on a server that has no workspace. */
  readonly root: string;
  readonly run: Run;
  readonly settings: Settings;
  /** The start time, from `performance.now()`. */
  readonly startedAt: number;
  readonly unsaved: { unsavedFiles?: string[] };
  now(): number;
  open(request: Scoping): Promise<Opened>;
  packRequest(request: Scoping): PackContextRequest;
  /** Converts a folder in a filter to its path in the corpus. */
  folderNamed(path: string): string;
  issuesLike(query: string): RelatedIssue[];
}

/** Builds a request's selection. `own` has the parts that differ between a workspace and the team index. */
export function selectionOf(
  request: Scoping,
  own: Pick<SelectionRequest, "targets" | "choices" | "defaults">,
): SelectionRequest {
  return {
    ...own,
    patterns: request.patterns ?? [],
    include: request.include ?? [],
    exclude: request.excludePatterns ?? [],
    map: request.mapPatterns ?? [],
    hasTask: Boolean(request.task?.trim() || request.like?.length),
  };
}

interface RerankContext {
  settings: Settings;
  models: Models;
  run: Run;
  /** Says why the reranker may not be sent these files, if so. */
  refusalOf?(paths: readonly string[]): ModelError | undefined;
}

export function packRequestOf(
  request: Scoping,
  own: Pick<PackContextRequest, "selection" | "openFiles" | "like" | "have">,
  { settings, models, run, refusalOf }: RerankContext,
): PackContextRequest {
  const rerankModel: RerankModel = async (query, texts, paths) => {
    try {
      const refusal = refusalOf?.(paths);
      if (refusal) throw refusal;
      return await (await models.reranker(settings.reranking, run)).score(query, texts, run);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      run.warn(`The results are not reranked. ${error.message} ${error.hint}`);
      return undefined;
    }
  };
  return {
    ...own,
    like: request.like?.length ? (own.like ?? { targets: request.like }) : undefined,
    chunkTypes: request.chunkTypes ?? [],
    retrievers: request.retrievers ?? RETRIEVER_NAMES,
    rerankModel: (request.rerank ?? settings.reranking.always) ? rerankModel : undefined,
    ranking: settings.ranking,
  };
}
