import { RepobriefError } from "../../core/errors.js";
import type { Warned } from "../../core/notice.js";
import { type Found, search } from "../../queries/search/search.js";
import { loadTokenizer } from "../../tokens/tokenizer.js";
import type { QueryContext } from "../query-context.js";
import { cleanTask, type Parsed } from "../requests.js";
import type { SearchedRepo } from "../team/query-context.js";
import { tokenizerFor } from "./tokenizer-choice.js";

export interface SearchReply extends Found, Warned {
  /** The results as a listing. It is present only with `textBudget`. */
  text?: string;
  latencyMs: number;
  index: "complete" | "partial";
  /** The files whose text was the editor's, if there were any. */
  unsavedFiles?: string[];
  /** For the team index, the repositories that the search draws on. */
  repos?: SearchedRepo[];
}

const DEFAULT_LIMIT = 20;
/** The `standard` tier. */
const DEFAULT_BUDGET = 16_000;

export function checkedQuery(request: Parsed<"search">): string {
  const query = cleanTask(request.query);
  if (query !== "") return query;
  const hint = 'Say what to look for, as in "where are uploads retried".';
  throw new RepobriefError("invalid_request", "The query is empty.", hint);
}

export async function searchCode(context: QueryContext, request: Parsed<"search">): Promise<SearchReply> {
  const { run, settings, startedAt: start } = context;
  const query = checkedQuery(request);
  const { phase, limit = DEFAULT_LIMIT, tokenBudget: budget = DEFAULT_BUDGET } = request;
  const { secrets = settings.output.secrets } = request;
  const { fileTypes = [], directories = [], chunkTypes = [] } = request.filters ?? {};
  const filters = {
    fileTypes,
    chunkTypes,
    directories: directories.map((path) => context.folderNamed(path)),
  };
  const packRequest = context.packRequest({ ...request, task: query });
  const [{ corpus, conclude }, tokenizer] = await Promise.all([
    context.open(request),
    loadTokenizer(tokenizerFor(request, settings)),
  ]);
  const issues = context.issuesLike(query);
  const options = { ...packRequest, query, phase, filters, limit, budget, tokenizer, secrets, issues };
  const found = await search(corpus, options, run);
  const latencyMs = Math.round(performance.now() - start);
  Object.assign(run.counts, { searches: 1, searchTimeMs: performance.now() - start });
  const retrievedChunks = found.results.map(({ id }) => id);
  const entry = {
    query,
    queryId: request.queryId,
    phase,
    retrievedChunks,
    tokenCount: found.tokenCount,
    latencyMs,
  };
  return {
    ...found,
    latencyMs,
    index: await conclude(entry),
    ...context.unsaved,
    ...run.warned,
  };
}
