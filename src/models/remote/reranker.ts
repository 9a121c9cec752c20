import * as z from "zod";
import type { RerankingSettings } from "../../config/model-settings.js";
import { maxOf } from "../../core/collections.js";
import { type Endpoint, httpUrl, variable } from "../../remote/endpoint.js";
import { malformed } from "../../remote/failures.js";
import { postJson } from "../../remote/http.js";
import { isTrouble } from "../../remote/remote-error.js";
import { QUICK_RETRIES, withRetries } from "../../remote/retry.js";
import { within } from "../../remote/waiting.js";
import { redactSecrets } from "../../secrets/secrets.js";
import { leading } from "../../text/truncation.js";
import { ModelError, type Reranker } from "../model.js";
import { byIndex, resultIndex } from "./by-index.js";
import { withModelErrors } from "./model-errors.js";

const TIMEOUT_MS = 30_000;
/** Keeps the log-odds of 0 and 1 finite. */
const MIN_PROBABILITY = 1e-9;
/** A text of so few characters was rejected for another reason. */
const MIN_CUT_LENGTH = 200;

interface Question {
  model: string;
  query: string;
  documents: string[];
}

/** A request's body in the common shape, and in that of Text Embeddings Inference. Strict servers refuse a mix. */
const BODIES = {
  common: (question: Question): object => question,
  tei: ({ query, documents }: Question): object => ({ query, texts: documents, truncate: true }),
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

/** Any server with `POST /rerank`. */
export function httpReranker(model: string, settings: RerankingSettings): Reranker {
  return {
    score: (query, texts, run) =>
      withModelErrors(async () => {
        const endpoint = rerankerEndpoint(model, settings.url);
        if (texts.length === 0) return [];
        const scores = await within(endpoint, TIMEOUT_MS, run.signal, (signal) =>
          ask(endpoint, { model, query: sendable(query), documents: texts.map(sendable) }, signal),
        );
        // Hosted rerankers give probabilities, and llama.cpp gives log-odds already.
        return scores.every((score) => score >= 0 && score <= 1) ? scores.map(logOdds) : scores;
      }),
  };
}

/** Some servers reject a pair that is too long for their model, where others cut it. So we cut, and ask again. */
async function ask(
  endpoint: Endpoint,
  question: Question,
  signal: AbortSignal,
  shape: keyof typeof BODIES = "common",
): Promise<number[]> {
  const { model, query, documents } = question;
  const body = BODIES[shape](question);
  try {
    return await withRetries(QUICK_RETRIES, signal, async () => {
      const found = replySchema.safeParse(await postJson(endpoint, body, TIMEOUT_MS, signal)).data;
      if (!found) throw malformed(endpoint, "it is not a list of indexed scores");
      return byIndex(endpoint, found, documents.length).map(({ score }) => score);
    });
  } catch (error) {
    // Text Embeddings Inference answers 422, and names the field that it misses.
    const wantsTexts =
      isTrouble(error, "rejected") && error.reply.status === 422 && /\btexts\b/.test(error.message);
    if (wantsTexts && shape === "common") return ask(endpoint, question, signal, "tei");
    const half = Math.floor(maxOf([query, ...documents].map(({ length }) => length)) / 2);
    if (!isTrouble(error, "rejected") || half < MIN_CUT_LENGTH) throw error;
    const cut = (text: string): string => leading(text, half);
    return ask(endpoint, { model, query: cut(query), documents: documents.map(cut) }, signal, shape);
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
  const value = variable("REPOBRIEF_RERANKER_KEY");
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
