import { type Answer, failure, standIn } from "./server.js";
import { bagOfWords, unit, wordsOf } from "./vectors.js";

/** The stand-ins count a word as a token. */
export interface EmbedderOptions {
  /** Without one, any request is let in. */
  key?: string;
  /** When the request names none. */
  dimensions?: number;
  maxInputs?: number;
  maxTokens?: number;
  maxTextTokens?: number;
  /** OpenAI's quota for a minute, which no single request may exceed. */
  tokensPerMinute?: number;
}

function rejection(texts: string[], limits: EmbedderOptions): Answer | undefined {
  const { maxInputs = Infinity, maxTokens = Infinity, maxTextTokens = Infinity } = limits;
  const tokens = texts.map((text) => wordsOf(text).length);
  if (texts.length === 0 || texts.some((text) => text === "" || !text.isWellFormed()))
    return failure(400, "The input is not valid.");
  if (texts.length > maxInputs) return failure(400, `At most ${maxInputs} inputs can be in one batch.`);
  if (tokens.some((count) => count > maxTextTokens)) return failure(400, "An input is too long.");
  if (tokens.reduce((a, b) => a + b) > maxTokens) return failure(400, "The request has too many tokens.");
}

/** `POST /v1/embeddings`. It answers in reverse, since only `index` is promised. */
export function openAiStandIn(options: EmbedderOptions = {}) {
  const limits = { maxInputs: 2048, maxTokens: 300_000, maxTextTokens: 8192, ...options };
  return standIn(
    ({ method, path, headers, body, texts }) => {
      if (method !== "POST" || path.split("?")[0] !== "/v1/embeddings") return failure(404, "No such route.");
      if (options.key && headers.authorization !== `Bearer ${options.key}`)
        return failure(401, `Incorrect API key provided: ${headers.authorization}`, {
          code: "invalid_api_key",
        });
      if (!body.model) return failure(400, "You must provide a model.");
      const [requested, limit = Infinity] = [texts.flatMap(wordsOf).length, options.tokensPerMinute];
      if (requested > limit) return requestTooLarge(limit, requested);
      const dimensions = body.dimensions ?? options.dimensions ?? 256;
      const data = texts.map((text, index) => ({ index, embedding: unit(bagOfWords(text, dimensions)) }));
      return (
        rejection(texts, limits) ?? { body: { object: "list", model: body.model, data: data.reverse() } }
      );
    },
    (body) => [body?.input ?? []].flat(),
  );
}

/** OpenAI's 429 for one request that is over a minute's quota. It names no time. */
export function requestTooLarge(limit: number, requested: number): Answer {
  const message = `Request too large for a in organization org-1 on tokens per min (TPM): Limit ${limit}, Requested ${requested}. The input or output tokens must be reduced in order to run successfully.`;
  return { status: 429, body: { error: { message, type: "tokens", code: "rate_limit_exceeded" } } };
}

const TASK = /^(task: [^|]+ \| query: |title: [^|]+ \| text: )/;

/** `POST /v1beta/models/{model}:batchEmbedContents`. Its `texts` leave out the task that starts each. */
export function geminiStandIn(options: EmbedderOptions = {}) {
  return standIn(
    ({ method, path, headers, body, texts }) => {
      const model = /^\/v1beta\/(models\/gemini-embedding-(?:2|001)):batchEmbedContents(\?|$)/.exec(
        path,
      )?.[1];
      if (method !== "POST" || !model) return failure(404, "No such model.", { status: "NOT_FOUND" });
      if (options.key && headers["x-goog-api-key"] !== options.key) {
        const details = [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason: "API_KEY_INVALID" }];
        return failure(400, "API key not valid.", { status: "INVALID_ARGUMENT", details });
      }
      const isFirst = model.endsWith("001");
      if (body.requests.some((request) => request.model !== model || (request.taskType && !isFirst)))
        return failure(400, "A request does not suit the model.");
      const embeddings = texts.map((text, i) => {
        const values = bagOfWords(text, body.requests[i].outputDimensionality ?? options.dimensions ?? 3072);
        return { values: isFirst ? values : unit(values) };
      });
      return rejection(texts, { maxInputs: 100, ...options }) ?? { body: { embeddings } };
    },
    (body) => body?.requests?.map(({ content }) => content.parts[0].text.replace(TASK, "")) ?? [],
  );
}

/** Gemini's 429. A `quotaId` with `PerDay` in it does not pass by waiting. */
export function geminiThrottle(retryDelay: string, quotaId = "EmbedContentRequestsPerMinute"): Answer {
  const details = [
    { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId }] },
    { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay },
  ];
  const error = { code: 429, message: "Quota exceeded.", status: "RESOURCE_EXHAUSTED", details };
  return { status: 429, body: { error } };
}

/** A script that changes the list of results in either provider's reply, as in `(list) => list.slice(1)`. */
export function withResults(change: (results: unknown[]) => unknown[]) {
  return (_request: unknown, proper: Answer): Answer => {
    const name = proper.body.data ? "data" : "embeddings";
    return proper.body[name] ? { body: { [name]: change(proper.body[name]) } } : proper;
  };
}

/** A script that changes each vector in either provider's reply, as in `(vector) => vector.slice(1)`. */
export function withVectors(change: (vector: number[], place: number) => unknown[]) {
  return withResults((results) =>
    (results as Record<string, number[]>[]).map((result, place) => {
      const name = result.values ? "values" : "embedding";
      return { ...result, [name]: change(result[name], place) };
    }),
  );
}
