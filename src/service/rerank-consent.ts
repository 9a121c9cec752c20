import type { Settings } from "../config/settings-schema.js";
import { AllowedPaths } from "../indexer/consent.js";
import type { Resources } from "../indexer/resources.js";
import { ModelError } from "../models/model.js";
import { rerankerDestination } from "../models/models.js";
import type { Scoping } from "./corpora.js";

/**
 * Says why a remote reranker may not be sent the query and these files, if so. Asking for `rerank` is consent for one
 * request, within any paths that `index` has named. The setting `always` is not consent, so it needs an `index` first.
 */
export function rerankRefusal(
  { consent, embedding }: Resources,
  { reranking }: Settings,
  request: Scoping,
  paths: readonly string[],
): ModelError | undefined {
  const destination = rerankerDestination(reranking);
  if (!destination) return undefined;
  const own = consent.allowed(destination);
  if (request.rerank) {
    const ofEmbedder = embedding?.choice.destination && consent.allowed(embedding.choice.destination);
    const limit = own ?? (ofEmbedder?.isEmpty ? undefined : ofEmbedder);
    return consent.refusal(destination, limit ?? new AllowedPaths([""]), paths);
  }
  const { ref, useGitignore, useAiIgnore, unignore = [] } = request;
  if (ref !== undefined || useGitignore === false || useAiIgnore === false || unignore.length > 0)
    return new ModelError(
      `Ignored files and other revisions are not sent to ${destination.description} unasked.`,
      "Add --rerank.",
    );
  return consent.refusal(destination, own, paths);
}
