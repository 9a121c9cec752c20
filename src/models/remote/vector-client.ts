import type { EmbeddingSettings } from "../../config/model-settings.js";
import { malformed } from "../../remote/failures.js";
import { postJson } from "../../remote/http.js";
import { normalise } from "../model.js";
import type { Provider, Role } from "./provider.js";

/** The timeout is generous, because a local server may first have to load its model, and then run it on a CPU. */
const TIMEOUT_MS = 120_000;

/** Makes one request. Returns a unit vector for every text, or throws. */
export type VectorClient = (texts: readonly string[], signal?: AbortSignal) => Promise<Float32Array[]>;

/** If no dimensions are configured, the first valid reply sets them for later replies. */
export function vectorClient(provider: Provider, settings: EmbeddingSettings, role: Role): VectorClient {
  const { endpoint } = provider;
  const prefix = role === "query" ? settings.queryPrefix : settings.documentPrefix;
  let { dimensions } = provider;
  return async (texts, signal) => {
    const inputs = texts.map((text) => (prefix + text).toWellFormed());
    const reply = await postJson(endpoint, provider.request(inputs, role), TIMEOUT_MS, signal);
    const vectors = provider.vectors(reply, texts.length).map((values) => Float32Array.from(values));
    const expected = dimensions ?? vectors[0]?.length;
    for (const vector of vectors) {
      if (vector.length === 0) throw malformed(endpoint, "a vector is empty");
      if (vector.length !== expected)
        throw malformed(endpoint, `a vector has ${vector.length} dimensions instead of ${expected}`);
      if (!vector.every(Number.isFinite))
        throw malformed(endpoint, "a vector has a number that is too large");
    }
    dimensions = expected;
    return vectors.map(normalise);
  };
}
