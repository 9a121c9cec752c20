import type { EmbeddingSettings } from "../../config/model-settings.js";
import { QUICK_RETRIES, withRetries } from "../../remote/retry.js";
import { withDeadline } from "../../remote/waiting.js";
import { loadTokenizer } from "../../tokens/tokenizer.js";
import type { Embedder } from "../model.js";
import { withModelErrors } from "../model.js";
import { BatchLimits } from "./batch-limits.js";
import { embedAll } from "./embed-all.js";
import { RETRIES } from "./flow-control.js";
import { embedInPieces } from "./pieces.js";
import type { Provider } from "./provider.js";
import { vectorClient } from "./vector-client.js";

const QUERY_MS = 5_000;
/** Vectors of this text are stored, so it must never change. */
export const PROBE_TEXT =
  "def parse_invoice(path): # Reads a customer's order, and retries when the network fails.";

/** `describe` is called on each use, so that a missing key fails the use rather than the set-up. */
export function remoteEmbedder(settings: EmbeddingSettings, describe: () => Provider): Embedder {
  let limits: BatchLimits | undefined;
  return {
    kind: "remote",
    embedQuery: (query, run) =>
      withModelErrors(() => {
        const provider = describe();
        const client = vectorClient(provider, settings, "query");
        return withDeadline(provider.endpoint, QUERY_MS, run.signal, (signal) => {
          const embed = async (text: string): Promise<Float32Array> =>
            (await withRetries(QUICK_RETRIES, signal, () => client([text], signal)))[0] as Float32Array;
          // Loading a tokenizer would take longer than the request, so the server judges the length.
          return embedInPieces(query, { embed, isTooLong: () => false });
        });
      }),
    probe: (run, isUrgent) =>
      withModelErrors(async () => {
        const provider = describe();
        const client = vectorClient(provider, settings, "document");
        const ask = (signal: AbortSignal | undefined): Promise<Float32Array[]> =>
          withRetries(isUrgent ? QUICK_RETRIES : RETRIES, signal, () => client([PROBE_TEXT], signal));
        const [vector] = await (isUrgent
          ? withDeadline(provider.endpoint, QUERY_MS, run.signal, ask)
          : ask(run.signal));
        return vector as Float32Array;
      }),
    embedAll: (texts, run, take) =>
      withModelErrors(async () => {
        if (texts.length === 0) return;
        const provider = describe();
        const tokenizer = await loadTokenizer("o200k_base");
        const prefixTokens = tokenizer.count(settings.documentPrefix);
        limits ??= new BatchLimits(provider);
        await embedAll(texts, run, {
          client: vectorClient(provider, settings, "document"),
          limits,
          // Halving a text cannot make up for a huge prefix, so the limit always leaves room beyond the prefix.
          textTokens: Math.max(provider.textTokens, 2 * prefixTokens),
          countTokens: (text) => prefixTokens + tokenizer.count(text),
          take,
        });
      }),
  };
}
