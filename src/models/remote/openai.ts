import * as z from "zod";
import type { EmbeddingSettings } from "../../config/model-settings.js";
import { httpUrl } from "../../remote/endpoint.js";
import { malformed } from "../../remote/failures.js";
import type { Embedder } from "../model.js";
import { byIndex, resultIndex } from "./by-index.js";
import { embedderEndpoint, type Provider, type Vendor } from "./provider.js";
import { remoteEmbedder } from "./remote-embedder.js";

export const OPENAI: Vendor = { origin: "https://api.openai.com", keyVariables: ["OPENAI_API_KEY"] };

const replySchema = z.object({
  data: z.array(z.object({ index: resultIndex, embedding: z.array(z.number()) })),
});

/** OpenAI, or any server that speaks its `/v1/embeddings`, such as Ollama and llama.cpp. */
export function openAiEmbedder(model: string, settings: EmbeddingSettings): Embedder {
  return remoteEmbedder(settings, (): Provider => {
    const url = embeddingsUrl(settings.url ?? OPENAI.origin);
    const endpoint = embedderEndpoint(url, OPENAI);
    const { dimensions } = settings;
    return {
      endpoint,
      // Any other server may be a laptop, which must finish a batch before the request times out.
      batch: url.origin === OPENAI.origin ? { count: 256, tokens: 100_000 } : { count: 32, tokens: 8_000 },
      textTokens: 7_000,
      dimensions,
      request: (input) => ({ model, input, dimensions, encoding_format: "float" }),
      vectors(reply, count): number[][] {
        const data = replySchema.safeParse(reply).data?.data;
        if (!data) throw malformed(endpoint, "it is not a list of indexed vectors of finite numbers");
        return byIndex(endpoint, data, count).map(({ embedding }) => embedding);
      },
    };
  });
}

function embeddingsUrl(base: string): URL {
  const url = httpUrl(base, "The embedder's URL");
  const path = url.pathname.replace(/\/+$/, "");
  // Gateways put the version anywhere, as in /v1beta/openai.
  const version = /\/v\d\w*(\/|$)/.test(path) ? "" : "/v1";
  url.pathname = path.endsWith("/embeddings") ? path : `${path}${version}/embeddings`;
  return url;
}
