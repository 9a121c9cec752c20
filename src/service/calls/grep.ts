import type { Settings } from "../../config/settings-schema.js";
import { both } from "../../core/concurrency.js";
import type { Run } from "../../core/run.js";
import { type GrepRequest, type GrepResult, grepFiles } from "../../queries/grep/grep.js";
import { createMatcher, type Matcher } from "../../queries/grep/matcher.js";
import type { RequestContext } from "../request-context.js";
import type { Parsed } from "../requests.js";

const DEFAULT_LIMIT = 250_000;

export function grep(context: RequestContext, request: Parsed<"grep">): Promise<GrepResult> {
  const { run, settings } = context;
  const selection = context.selection(request);
  return withMatcher(request, run, async (matcher) => {
    // The regex engine loads while the files are listed.
    const [required, { corpus }] = await both(matcher.compile(), context.corpus(request));
    return grepFiles(corpus, { ...grepOptions(request, settings), selection, matcher, required }, run);
  });
}

export async function withMatcher<T>(
  { pattern, regex = false, ignoreCase = false }: Parsed<"grep">,
  run: Run,
  use: (matcher: Matcher) => Promise<T>,
): Promise<T> {
  const matcher = createMatcher({ text: pattern.toWellFormed(), regex, ignoreCase }, run.signal);
  try {
    return await use(matcher);
  } finally {
    await matcher.close();
  }
}

export function grepOptions(
  { filesOnly = false, limit = DEFAULT_LIMIT, secrets }: Parsed<"grep">,
  settings: Settings,
): Pick<GrepRequest, "filesOnly" | "limit" | "secrets"> {
  return { filesOnly, limit, secrets: secrets ?? settings.output.secrets };
}
