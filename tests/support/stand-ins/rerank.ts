import { failure, standIn } from "./server.js";
import { bagOfWords, cosine, wordsOf } from "./vectors.js";

/** `POST /rerank` or `/v1/rerank`. Scores lie in 0..1, by shared words, and come best first. */
export function rerankStandIn({ key }: { key?: string } = {}) {
  return standIn(
    ({ method, path, headers, body, texts }) => {
      if (method !== "POST" || !/^(\/v1)?\/rerank$/.test(path)) return failure(404, "No such route.");
      if (key && headers.authorization !== `Bearer ${key}`) return failure(401, "The key is not valid.");
      if (!body.model || !body.query || texts.length === 0) return failure(422, "A field is missing.");
      const query = bagOfWords(body.query, 1024);
      const results = texts.map((text, index) => ({
        index,
        relevance_score: 0.01 + 0.98 * cosine(query, bagOfWords(text, 1024)),
      }));
      return { body: { results: results.sort((a, b) => b.relevance_score - a.relevance_score) } };
    },
    (body) => body?.documents ?? [],
  );
}

/** Text Embeddings Inference's `POST /rerank`. Its web framework answers a missing field in plain text. */
export function teiStandIn({ maxWords = 512 } = {}) {
  return standIn(
    ({ path, body, texts }) => {
      if (path !== "/rerank") return { status: 404 };
      if (!body.texts)
        return {
          status: 422,
          body: "Failed to deserialize the JSON body into the target type: missing field `texts` at line 1 column 9",
        };
      if (!body.truncate && texts.some((text) => wordsOf(text).length > maxWords))
        return { status: 413, body: { error: "Input validation error", error_type: "Validation" } };
      const query = bagOfWords(body.query, 1024);
      const ranks = texts.map((text, index) => ({ index, score: cosine(query, bagOfWords(text, 1024)) }));
      return { body: ranks.sort((a, b) => b.score - a.score) };
    },
    (body) => body?.texts ?? [],
  );
}
