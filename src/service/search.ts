import { type Found, search } from "../pack/search/search.js";
import { loadTokenizer } from "../text/tokenizer.js";
import type { RequestContext } from "./request-context.js";
import type { Parsed } from "./requests.js";

export interface SearchReply extends Found {
  issues: never[];
  latencyMs: number;
  index: "complete" | "partial";
}

export async function searchCode(context: RequestContext, request: Parsed<"search">): Promise<SearchReply> {
  const start = performance.now();
  const { output } = context.settings;
  const { query, limit = 20, tokenBudget: budget = 16_000, secrets = output.secrets } = request;
  const survey = context.survey({ ...request, task: query, chunkTypes: request.filters?.chunkTypes });
  const { corpus } = await context.corpus(request);
  const tokenizer = await loadTokenizer(request.tokenizer ?? output.tokenizer);
  const found = await search(corpus, { ...survey, query, limit, budget, tokenizer, secrets }, context.run);
  return { ...found, issues: [], latencyMs: Math.round(performance.now() - start), index: "complete" };
}
