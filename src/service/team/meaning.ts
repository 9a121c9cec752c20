import { DEFAULT_EMBEDDER } from "../../config/names.js";
import type { Settings } from "../../config/settings-schema.js";
import { getOrCreate } from "../../core/collections.js";
import { both } from "../../core/concurrency.js";
import type { Run } from "../../core/run.js";
import { textOfQuery } from "../../indexer/vectors/chunk-texts.js";
import { loadInTime, TooSlowError } from "../../indexer/vectors/deadlines.js";
import { dot, ModelError } from "../../models/model.js";
import type { EmbedderChoice, Models } from "../../models/models.js";
import type { Query } from "../../retrieve/query/query.js";
import type { Question } from "../../team/question.js";
import { loadModel, type Model } from "../../team/vectors.js";
import type { TeamCall } from "./query-context.js";

/** The default embedder of release 1.0.0. Its vectors stay in use until their repositories are pushed again. */
const FIRST_DEFAULT = "local:Xenova/all-MiniLM-L6-v2#static";

/** Returns a function that embeds the query on first use. */
export function meaningOf(
  { runtime, run }: TeamCall,
  settings: Settings,
  query: Query,
  isWanted: boolean,
): Question["meaning"] {
  const choiceOf = (embedder: string): EmbedderChoice | undefined =>
    runtime.models.embedder({ ...settings.embedding, embedder });
  const embed = async (choice: EmbedderChoice | undefined): ReturnType<Question["meaning"]> => {
    if (!isWanted || !choice) return "off";
    try {
      const model = await loadForSearch(runtime.models, choice, run);
      const { embedder } = model;
      const [vector, probe] = await both(
        embedder.embedQuery(textOfQuery(embedder, choice, query), run),
        Promise.resolve(embedder.probe?.(run, true)),
      );
      return dot(vector, vector) === 0 ? undefined : { model: { ...model, probe }, vector };
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      run.warn(`Searching by words alone, without vectors. ${error.message} ${error.hint}`);
      return undefined;
    }
  };
  const meanings = new Map<string, ReturnType<Question["meaning"]>>();
  return (stored) => {
    const isStored = (name: string): boolean =>
      stored.includes(name) || stored.includes(choiceOf(name)?.id() ?? "");
    const { embedder: own } = settings.embedding;
    const name = own === DEFAULT_EMBEDDER && !isStored(own) && isStored(FIRST_DEFAULT) ? FIRST_DEFAULT : own;
    return getOrCreate(meanings, name, () => embed(choiceOf(name)));
  };
}

/**
 * Loads the model within a deadline. A slower download continues in the background, because a server without a
 * workspace has no `index` to finish it.
 */
async function loadForSearch(models: Models, choice: EmbedderChoice, run: Run): Promise<Model> {
  const { name } = choice;
  if (models.isLoadingInBackground(choice)) throw new TooSlowError(name);
  try {
    return await loadInTime(name, run, (limited) => loadModel(choice, limited));
  } catch (error) {
    if (error instanceof TooSlowError) models.loadInBackground(choice);
    throw error;
  }
}
