import { type Trace, trace } from "../../queries/trace/trace.js";
import { loadTokenizer } from "../../tokens/tokenizer.js";
import type { RequestContext } from "../request-context.js";
import type { Parsed } from "../requests.js";
import { toGraphTarget } from "./targets.js";
import { tokenizerFor } from "./tokenizer-choice.js";

const DEFAULT_BUDGET = 4000;

export async function traceCalls(context: RequestContext, request: Parsed<"trace">): Promise<Trace> {
  const { root, run, settings } = context;
  const {
    depth,
    maxTokens: budget = DEFAULT_BUDGET,
    source = false,
    secrets = settings.output.secrets,
  } = request;
  const [from, to] = [toGraphTarget(root, request.from), request.to && toGraphTarget(root, request.to)];
  const [{ corpus }, tokenizer] = await Promise.all([
    context.corpus(request),
    loadTokenizer(tokenizerFor(request, settings)),
  ]);
  return trace(corpus, { from, to, depth, budget, source, tokenizer, secrets }, run);
}
