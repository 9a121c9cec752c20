import { both } from "../core/concurrency.js";
import { type GrepResult, grepFiles } from "../queries/grep/grep.js";
import { createMatcher } from "../queries/grep/matcher.js";
import type { RequestContext } from "./request-context.js";
import type { Parsed } from "./requests.js";

const DEFAULT_LIMIT = 250_000;

export async function grep(context: RequestContext, request: Parsed<"grep">): Promise<GrepResult> {
  const { run, settings } = context;
  const { regex = false, ignoreCase = false, filesOnly = false } = request;
  const { limit = DEFAULT_LIMIT, secrets = settings.output.secrets } = request;
  const selection = context.selection(request);
  const matcher = createMatcher({ text: request.pattern.toWellFormed(), regex, ignoreCase }, run.signal);
  try {
    // The engine loads while the files are listed.
    const [required, { corpus }] = await both(matcher.compile(), context.corpus(request));
    return await grepFiles(corpus, { selection, matcher, required, filesOnly, limit, secrets }, run);
  } finally {
    await matcher.close();
  }
}
