import type { Settings } from "../../config/settings-schema.js";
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

/** Embeds the query when that is first needed, and only then. */
export function meaningOf(
  { runtime, run }: TeamCall,
  settings: Settings,
  query: Query,
  isWanted: boolean,
): Question["meaning"] {
  const embed: Question["meaning"] = async () => {
    const choice = isWanted ? runtime.models.embedder(settings.embedding) : undefined;
    if (!choice) return "off";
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
  let meaning: ReturnType<Question["meaning"]> | undefined;
  return () => (meaning ??= embed());
}

/** A download that outlasts one search's wait goes on in the service. A server without a workspace has no other way to finish it. */
async function loadForSearch(models: Models, choice: EmbedderChoice, run: Run): Promise<Model> {
  const { name } = choice;
  if (models.isLoadingInBackground(choice)) throw new TooSlowError(name);
  try {
    return await loadInTime({ name, run, hasFailedBefore: false }, (limited) => loadModel(choice, limited));
  } catch (error) {
    if (error instanceof TooSlowError) models.loadInBackground(choice);
    throw error;
  }
}
