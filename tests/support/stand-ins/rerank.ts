import { failure, standIn } from "./server.js";
import { bagOfWords, cosine } from "./vectors.js";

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
