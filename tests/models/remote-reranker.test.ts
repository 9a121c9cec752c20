import { beforeEach, expect, test } from "vitest";
import { DEFAULT_MODEL_SETTINGS } from "../../src/config/model-settings.js";
import { Run } from "../../src/core/run.js";
import { ModelError } from "../../src/models/model.js";
import { httpReranker } from "../../src/models/remote/reranker.js";
import { failureOf, skipWaits } from "../remote/support.js";
import { networkEnvironment } from "../support/stand-ins/environment.js";
import { rerankStandIn, teiStandIn } from "../support/stand-ins/rerank.js";

function score(url: string | undefined, texts = ["log out", "add to cart"], query = "the cart") {
  return httpReranker("ranker", { ...DEFAULT_MODEL_SETTINGS.reranking, url }).score(query, texts, new Run());
}

const scored = (scores: unknown[], name = "relevance_score") =>
  scores.map((each, index) => ({ index, [name]: each }));

beforeEach(() => {
  networkEnvironment();
  skipWaits();
});

test.each(["", "/v1/", "/v1/rerank"])(
  "scores texts in their own order at a URL ending in '%s'",
  async (end) => {
    const server = await rerankStandIn();
    const [poor, good] = await score(server.url + end);
    expect(good).toBeGreaterThan(poor);
    expect(server.received[0].body).toEqual({
      model: "ranker",
      query: "the cart",
      documents: ["log out", "add to cart"],
    });
  },
);

test.each([
  [{ results: scored([0.5, 0.75]) }, [0, Math.log(3)]],
  [{ data: scored([0.5, 4]) }, [0.5, 4]],
  [scored([-2, 0.5], "score"), [-2, 0.5]],
  [{ results: [{ index: 1, relevance_score: 4 }, { relevance_score: 2 }] }, [2, 4]],
  [scored([0, 1], "score"), [-20.72, 20.72]],
])("reads %j", async (body, expected) => {
  const server = await rerankStandIn();
  server.next(503, { body });
  expect(await score(server.url)).toEqual(expected.map((value) => expect.closeTo(value)));
});

test.each([[scored([1])], [scored([1, null])], [[...scored([1]), ...scored([1])]], [{}]])(
  "fails on %j",
  async (body) => {
    const server = await rerankStandIn();
    server.always({ body });
    expect(await failureOf(score(server.url))).toBeInstanceOf(ModelError);
  },
);

test("redacts the query and the texts", async () => {
  const server = await rerankStandIn();
  const token = `ghp_${"a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"}`;
  await score(server.url, [`token = "${token}"`], `why is ${token} refused`);
  expect(JSON.stringify(server.received[0].body)).not.toContain(token);
});

test("sends its own key and no other", async () => {
  const server = await rerankStandIn({ key: "key" });
  networkEnvironment({ REPOBRIEF_EMBEDDER_KEY: "key", OPENAI_API_KEY: "key" });
  expect((await failureOf(score(server.url))).hint).toContain("REPOBRIEF_RERANKER_KEY");
  networkEnvironment({ REPOBRIEF_RERANKER_KEY: "key" });
  expect(await score(server.url)).toHaveLength(2);
});

test("needs a URL, and no request for no texts", async () => {
  expect((await failureOf(score(undefined))).hint).toContain("REPOBRIEF_RERANKER_URL");
  const server = await rerankStandIn();
  expect(await score(server.url, [])).toEqual([]);
  expect(server.received).toEqual([]);
});

test("halves texts that the server rejects, until they are too short to be the cause", async () => {
  const server = await rerankStandIn();
  const texts = ["log out", "cart ".repeat(200)];
  const lengths = () => server.received.splice(0).map(({ body }) => body.documents[1].length);
  server.next(400);
  expect(await score(server.url, texts)).toHaveLength(2);
  expect(lengths()).toEqual([1000, 500]);
  server.always(400);
  expect(await failureOf(score(server.url, texts))).toBeInstanceOf(ModelError);
  expect(lengths()).toEqual([1000, 500, 250]);
});

test("halves between characters", async () => {
  const server = await rerankStandIn();
  server.next(400);
  await score(server.url, [`q${"🚀".repeat(300)}`]);
  expect(server.received[1].body.documents).toEqual([`q${"🚀".repeat(149)}`]);
});

test.each([1, 200])(
  "Text Embeddings Inference ranks texts of %d words whole, in its own shape",
  async (count) => {
    const server = await teiStandIn({ maxWords: 100 });
    const texts = ["log out", "cart ".repeat(count)];
    const [poor, good] = await score(server.url, texts);
    expect(good).toBeGreaterThan(poor);
    expect(server.received.map(({ status, texts }) => [status, texts])).toEqual([
      [422, []],
      [200, texts],
    ]);
  },
);
