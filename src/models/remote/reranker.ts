import * as z from "zod";
import type { RerankingSettings } from "../../config/model-settings.js";
import { maxOf } from "../../core/collections.js";
import { type Endpoint, httpUrl, readEnv } from "../../remote/endpoint.js";
import { malformed } from "../../remote/failures.js";
import { postJson } from "../../remote/http.js";
import { isRemoteFailure } from "../../remote/remote-error.js";
import { QUICK_RETRIES, withRetries } from "../../remote/retry.js";
import { withDeadline } from "../../remote/waiting.js";
import { redactSecrets } from "../../secrets/secrets.js";
import { leading } from "../../text/truncation.js";
import { ModelError, type Reranker, withModelErrors } from "../model.js";
import { byIndex, resultIndex } from "./by-index.js";

const TIMEOUT_MS = 30_000;
/** Keeps the log-odds of 0 and 1 finite. */
const MIN_PROBABILITY = 1e-9;
/** If texts this short are rejected, their length is not the reason. */
const MIN_CUT_LENGTH = 200;

interface RerankRequest {
  model: string;
  query: string;
  documents: string[];
}

/**
 * The request body in the common format, and in that of Text Embeddings Inference. Strict servers refuse a mix of both.
 */
const BODIES = {
  common: (request: RerankRequest): object => request,
  tei: ({ query, documents }: RerankRequest): object => ({ query, texts: documents, truncate: true }),
};

const results = z.array(
  z.union([
    z
      .object({ index: resultIndex, relevance_score: z.number() })
      .transform(({ index, relevance_score: score }) => ({ index, score })),
    z.object({ index: resultIndex, score: z.number() }),
  ]),
);
const replySchema = z.union([
  z.object({ results }).transform((reply) => reply.results),
  z.object({ data: results }).transform((reply) => reply.data),
  results,
]);

/** A client for any server with `POST /rerank`. */
export function httpReranker(model: string, settings: RerankingSettings): Reranker {
  return {
    score: (query, texts, run) =>
      withModelErrors(async () => {
        const endpoint = rerankerEndpoint(model, settings.url);
        if (texts.length === 0) return [];
        const scores = await withDeadline(endpoint, TIMEOUT_MS, run.signal, (signal) =>
          requestScores(endpoint, { model, query: sendable(query), documents: texts.map(sendable) }, signal),
        );
        // Hosted rerankers give probabilities, and llama.cpp gives log-odds already.
        return scores.every((score) => score >= 0 && score <= 1) ? scores.map(logOdds) : scores;
      }),
  };
}

/** Some servers reject a pair that is too long for their model. The texts are then halved and sent again. */
async function requestScores(
  endpoint: Endpoint,
  request: RerankRequest,
  signal: AbortSignal,
  shape: keyof typeof BODIES = "common",
): Promise<number[]> {
  const { model, query, documents } = request;
  const body = BODIES[shape](request);
  try {
    return await withRetries(QUICK_RETRIES, signal, async () => {
      const found = replySchema.safeParse(await postJson(endpoint, body, TIMEOUT_MS, signal)).data;
      if (!found) throw malformed(endpoint, "it is not a list of indexed scores");
      return byIndex(endpoint, found, documents.length).map(({ score }) => score);
    });
  } catch (error) {
    // Text Embeddings Inference answers the common format with 422, and names the missing field.
    const wantsTexts =
      isRemoteFailure(error, "rejected") && error.reply.status === 422 && /\btexts\b/.test(error.message);
    if (wantsTexts && shape === "common") return requestScores(endpoint, request, signal, "tei");
    const half = Math.floor(maxOf([query, ...documents].map(({ length }) => length)) / 2);
    if (!isRemoteFailure(error, "rejected") || half < MIN_CUT_LENGTH) throw error;
    const cut = (text: string): string => leading(text, half);
    return requestScores(
      endpoint,
      { model, query: cut(query), documents: documents.map(cut) },
      signal,
      shape,
    );
  }
}

function rerankerEndpoint(model: string, base: string | undefined): Endpoint {
  if (!base) {
    const hint = "Set REPOBRIEF_RERANKER_URL, or reranking.url in your settings, to its server's address.";
    throw new ModelError(`The reranker http:${model} has no URL.`, hint);
  }
  const url = httpUrl(base, "The reranker's URL");
  const path = url.pathname.replace(/\/+$/, "");
  url.pathname = /\/rerank(ing)?$/.test(path) ? path : `${path}/rerank`;
  const value = readEnv("REPOBRIEF_RERANKER_KEY");
  return {
    name: "The reranker",
    url,
    key: value ? { value } : undefined,
    hints: {
      key: "Set REPOBRIEF_RERANKER_KEY to a key that the server accepts.",
      address: "Check the reranker's URL and model, and that its server is running.",
    },
  };
}

function sendable(text: string): string {
  return redactSecrets(text).toWellFormed();
}

function logOdds(score: number): number {
  const probability = Math.min(Math.max(score, MIN_PROBABILITY), 1 - MIN_PROBABILITY);
  return Math.log(probability / (1 - probability));
}
