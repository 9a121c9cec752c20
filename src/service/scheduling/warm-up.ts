import { stemOf } from "../../core/paths.js";
import { pack } from "../../pack/pack.js";
import { search } from "../../queries/search/search.js";
import { loadTokenizer } from "../../tokens/tokenizer.js";
import type { RequestContext } from "../request-context.js";

const [QUERIES, SEARCHES_PER_PACK] = [9, 3];
/** A small workspace is quick to search anyway, so there is one query for this many files. */
const FILES_PER_QUERY = 100;
/** A query on a large workspace runs long enough to warm V8 up alone, and a user's request may have to wait for it. */
const FILES_IN_ALL = 500_000;
const ENDINGS = ["returns an error", "is read when the default value changes", "calls its handler twice"];

/**
 * Runs queries and discards their answers. That loads the tokenizer, the model and the tables, and makes V8 optimise
 * the code, which otherwise runs at half speed for a user's first requests.
 */
export async function warmUp(context: RequestContext): Promise<void> {
  const { settings, run } = context;
  const [{ corpus }, tokenizer] = [await context.corpus({}), await loadTokenizer(settings.output.tokenizer)];
  const files = await corpus.files();
  const count = Math.min(
    QUERIES,
    Math.ceil(files.length / FILES_PER_QUERY),
    Math.ceil(FILES_IN_ALL / files.length),
  );
  // A remote model charges for each query, so it is left out.
  const isRemote = context.resources.embedding?.choice.isRemote;
  for (let at = 0; at < count; at++) {
    const path = files[Math.floor(((at + 0.5) * files.length) / count)]?.path ?? "";
    // The words of folders and extensions may match every file, which makes a query many times slower.
    const task = `why ${stemOf(path).replace(/\W+/g, " ")} ${ENDINGS[at % ENDINGS.length]}`;
    const request = {
      ...context.packRequest({
        task,
        rerank: false,
        ...(isRemote && { retrievers: ["keyword", "graph", "history"] }),
      }),
      ...({ task, budget: 16_000, tokenizer, secrets: "redact" } as const),
    };
    const filters = { fileTypes: [], chunkTypes: [], directories: [] };
    await run.pause();
    await search(corpus, { ...request, query: task, filters, limit: 20, issues: [] }, run);
    if (at % SEARCHES_PER_PACK > 0) continue;
    const { format } = settings.output;
    await run.pause();
    await pack(
      corpus,
      { ...request, format, maxFiles: settings.selection.maxFiles, lineNumbers: false },
      run,
    );
  }
}
