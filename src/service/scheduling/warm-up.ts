import { search } from "../../queries/search/search.js";
import { loadTokenizer } from "../../tokens/tokenizer.js";
import type { RequestContext } from "../request-context.js";

/** Searches once for nobody, so that the first real request finds the tokenizer, the model and the tables loaded. */
export async function warmUp(context: RequestContext): Promise<void> {
  const { settings, run } = context;
  const query = "read the main file in src/main.c";
  // A remote model is paid by the query.
  const isRemote = context.resources.embedding?.choice.isRemote;
  const packRequest = context.packRequest({
    task: query,
    rerank: false,
    ...(isRemote && { retrievers: ["keyword", "graph", "history"] }),
  });
  const [{ corpus }, tokenizer] = [await context.corpus({}), await loadTokenizer(settings.output.tokenizer)];
  const filters = { fileTypes: [], chunkTypes: [], directories: [] };
  await search(
    corpus,
    { ...packRequest, query, filters, limit: 1, budget: 1000, tokenizer, secrets: "warn", issues: [] },
    run,
  );
  await corpus.warmUp();
  const [first] = await corpus.files();
  if (first) (await corpus.graph()).usagesOf([first.path]);
}
