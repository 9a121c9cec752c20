import * as z from "zod";
import type { EmbeddingSettings } from "../../config/model-settings.js";
import { httpUrl } from "../../remote/endpoint.js";
import { malformed } from "../../remote/failures.js";
import type { Embedder } from "../model.js";
import { byIndex } from "./by-index.js";
import { embedderEndpoint, type Provider, type Vendor } from "./provider.js";
import { remoteEmbedder } from "./remote-embedder.js";

export const GEMINI: Vendor = {
  origin: "https://generativelanguage.googleapis.com",
  keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  keyHeader: "x-goog-api-key",
};

const DEFAULT_DIMENSIONS = 768;
const TASK_TYPES = { query: "CODE_RETRIEVAL_QUERY", document: "RETRIEVAL_DOCUMENT" };
const TASK_PREFIXES = { query: "task: code retrieval | query: ", document: "title: none | text: " };

const replySchema = z.object({ embeddings: z.array(z.object({ values: z.array(z.number()) })) });

export function geminiEmbedder(model: string, settings: EmbeddingSettings): Embedder {
  const name = model.replace(/^models\//, "");
  // `embedding-001` takes the task in a field. Later models read the task from a prefix of the text.
  const hasTaskType = name.endsWith("embedding-001");
  const dimensions = settings.dimensions ?? DEFAULT_DIMENSIONS;
  return remoteEmbedder(settings, (): Provider => {
    const endpoint = embedderEndpoint(batchUrl(settings.url ?? GEMINI.origin, name), GEMINI);
    return {
      endpoint,
      batch: { count: 100, tokens: 16_000 },
      textTokens: hasTaskType ? 1_600 : 6_400,
      dimensions,
      request: (texts, role) => ({
        requests: texts.map((text) => ({
          model: `models/${name}`,
          content: { parts: [{ text: hasTaskType ? text : TASK_PREFIXES[role] + text }] },
          taskType: hasTaskType ? TASK_TYPES[role] : undefined,
          outputDimensionality: dimensions,
        })),
      }),
      vectors(reply, count): number[][] {
        const embeddings = replySchema.safeParse(reply).data?.embeddings;
        if (!embeddings) throw malformed(endpoint, "it is not a list of vectors of finite numbers");
        const results = embeddings.map(({ values }, index) => ({ values, index }));
        return byIndex(endpoint, results, count).map(({ values }) => values);
      },
    };
  });
}

function batchUrl(base: string, model: string): URL {
  const url = httpUrl(base, "The embedder's URL");
  const path = url.pathname.replace(/(\/embeddings|\/models(\/[^/]+:\w+)?)?\/*$/, "");
  const version = /\/v\d\w*$/.test(path) ? "" : "/v1beta";
  url.pathname = `${path}${version}/models/${encodeURIComponent(model)}:batchEmbedContents`;
  return url;
}
