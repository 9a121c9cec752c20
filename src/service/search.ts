import { toTarget } from "../config/real-path.js";
import { RepobriefError } from "../core/errors.js";
import { type Found, search } from "../pack/search/search.js";
import { relatedIssues } from "../retrieve/issues.js";
import { loadTokenizer } from "../text/tokenizer.js";
import { logQuery } from "./query-log.js";
import type { RequestContext } from "./request-context.js";
import { cleanTask, type Parsed } from "./requests.js";

export interface SearchReply extends Found {
  latencyMs: number;
  index: "complete" | "partial";
  /** The files whose text was the editor's, if there were any. */
  unsavedFiles?: string[];
  warnings: string[];
}

const DEFAULT_LIMIT = 20;
/** The `standard` tier. */
const DEFAULT_BUDGET = 16_000;

export async function searchCode(context: RequestContext, request: Parsed<"search">): Promise<SearchReply> {
  const start = performance.now();
  const { root, run, settings } = context;
  const query = cleanTask(request.query);
  if (query === "") {
    const hint = 'Say what to look for, as in "where are uploads retried".';
    throw new RepobriefError("invalid_request", "The query is empty.", hint);
  }
  const { phase, limit = DEFAULT_LIMIT, tokenBudget: budget = DEFAULT_BUDGET } = request;
  const { secrets = settings.output.secrets } = request;
  const { fileTypes = [], directories = [], chunkTypes = [] } = request.filters ?? {};
  const filters = { fileTypes, chunkTypes, directories: directories.map((path) => toTarget(root, path)) };
  const survey = context.survey({ ...request, task: query });
  const [{ corpus }, tokenizer] = await Promise.all([
    context.corpus(request),
    loadTokenizer(request.tokenizer ?? settings.output.tokenizer),
  ]);
  const issues = relatedIssues(context.resources.store.issues, query);
  const options = { ...survey, query, phase, filters, limit, budget, tokenizer, secrets, issues };
  const found = await search(corpus, options, run);
  const latencyMs = Math.round(performance.now() - start);
  Object.assign(run.counts, { searches: 1, searchTimeMs: performance.now() - start });
  const retrievedChunks = found.results.map(({ id }) => id);
  const queryVector = corpus.vectors?.queryVector;
  await logQuery(
    context,
    { query, queryId: request.queryId, phase, retrievedChunks, tokenCount: found.tokenCount, latencyMs },
    queryVector,
  );
  return {
    ...found,
    latencyMs,
    index: await corpus.conclude(),
    ...context.unsaved,
    warnings: run.warnings,
  };
}
