import { join } from "node:path";
import { expect, test } from "vitest";
import { Vectors } from "../../src/snapshot/vectors/codec.js";
import { withDatabase } from "../../src/store/database.js";
import { rerankStandIn } from "../support/stand-ins/rerank.js";
import { storedDocuments } from "../support/stored.js";
import { writeTinyBert, writeTinyCrossEncoder } from "../support/tiny-models.js";
import { folder, newService, repository, tempFolder } from "../support/workspace.js";
import { pathsOf, SITE, SYNONYMS, useEnvironment, useSynonyms } from "./helpers.js";

const signalsOf = ({ results }) => results.flatMap(({ signals }) => signals.map(({ name }) => name));

test("a first search finds a file that shares no word with the query, and says why", async () => {
  useSynonyms();
  const [service, { root }] = [newService(), folder(SITE)];
  const reply = await service.search(root, { query: "update the navigation" });
  expect(pathsOf(reply)).toEqual(["src/header.tsx"]);
  expect(reply.index).toBe("complete");
  expect(reply.warnings).toEqual([expect.stringContaining("only the nearest in meaning")]);
  const { selectedFiles } = await service.generateContext(root, { task: "update the navigation" });
  expect(selectedFiles[0]).toMatchObject({
    path: "src/header.tsx",
    reasons: ["is near the task in meaning"],
  });
  expect(pathsOf(await service.search(root, { query: "navigation", retrievers: ["keyword"] }))).toEqual([]);
});

test("a query of which the model knows nothing finds nothing by meaning", async () => {
  useSynonyms();
  expect(pathsOf(await newService().search(folder(SITE).root, { query: "zebra" }))).toEqual([]);
});

test("with the embedder off, nothing is missing and nothing is said unless meaning alone is asked for", async () => {
  const [service, { root }] = [newService(), folder(SITE)];
  expect(await service.search(root, { query: "invoice" })).toMatchObject({ index: "complete", warnings: [] });
  expect((await service.getStatus(root)).vectors.state).toBe("off");
  const alone = await service.search(root, { query: "invoice", retrievers: ["semantic"] });
  expect(alone.warnings[0]).toContain("The embedder is off");
});

test("filters apply before the cut-off", async () => {
  useSynonyms();
  const crowd = Array.from({ length: 320 }, (_, at) => [`crowd/f${at}.js`, `function f${at}(invoice) {}\n`]);
  const [service, { root }] = [newService(), folder({ ...SITE, ...Object.fromEntries(crowd) })];
  const first = async (filters) => pathsOf(await service.search(root, { query: "bill", filters }));
  expect(await first({})).not.toContain("src/pay/shape.ts");
  expect(await first({ directories: ["src"] })).toContain("src/pay/shape.ts");
  expect(await first({ fileTypes: ["ts"] })).toContain("src/pay/shape.ts");
  expect(await first({ chunkTypes: ["interface"] })).toEqual(["src/pay/shape.ts"]);
});

test("edits, commits and ignore rules are followed, and what is ignored loses its vectors", async () => {
  useSynonyms();
  const [home, repo] = [tempFolder(), repository().commit(SITE)];
  const service = newService({ home });
  const found = async (request = {}) =>
    pathsOf(await service.search(repo.root, { query: "navigation", ...request }));
  expect(await found()).toEqual(["src/header.tsx"]);
  repo.write({ ".aiignore": ".aiignore\nsrc/header.tsx\n" });
  expect(await found()).toEqual([]);
  await service.getMetrics(repo.root);
  expect(storedDocuments(home, repo.root, "vectors")).toBe(4);
  repo.write({ "src/retry.ts": "export const banner = 1;\n" });
  expect(await found()).toEqual(["src/retry.ts"]);
  repo.remove(".aiignore");
  expect(await found({ ref: "HEAD" })).toEqual(["src/header.tsx"]);
});

test("a second workspace and a cleared index embed nothing again, and a changed model does", async () => {
  const model = useSynonyms();
  const [service, first, second] = [newService(), folder(SITE), folder(SITE)];
  expect(await service.index(first.root)).toMatchObject({
    embedded: 5,
    vectors: { state: "complete", embedded: 5 },
  });
  expect((await service.getStatus(second.root)).vectors.state).toBe("empty");
  expect(await service.index(second.root)).toMatchObject({ embedded: 0, vectors: { state: "complete" } });
  await service.clear(first.root);
  expect((await service.getStatus(first.root)).vectors).toMatchObject({ state: "empty", embedded: 0 });
  expect((await service.index(first.root)).embedded).toBe(0);
  await service.clear(first.root, { all: true });
  expect((await service.index(first.root)).embedded).toBe(5);
  expect(useSynonyms(SYNONYMS.toReversed())).not.toBe(model);
  expect(pathsOf(await service.search(first.root, { query: "navigation" }))).toEqual(["src/header.tsx"]);
});

test.each(["specify", "design", "implement"])("the %s phase finds similar code by meaning", async (phase) => {
  useSynonyms();
  const panels = Array.from({ length: 7 }, (_, at) => [
    `src/navigation${at}.ts`,
    `export const navigation${at} = { label: "navigation", wide: ${at} };\n`,
  ]);
  const { root } = folder({ ...SITE, ...Object.fromEntries(panels) });
  const facetOf = async (retrievers) => {
    const { results } = await newService().search(root, { query: "navigation", phase, retrievers });
    return results.find(({ path }) => path === "src/header.tsx")?.facet;
  };
  expect(await facetOf(["keyword", "semantic"])).toMatch(/^similar/);
  expect(await facetOf(["keyword"])).toBeUndefined();
});

test("the query log keeps the query's vector", async () => {
  useSynonyms();
  const home = tempFolder();
  const service = newService({ home });
  await service.search(folder(SITE).root, { query: "navigation" });
  await service.close();
  const row = withDatabase(join(home, "user.db"), (user) =>
    user.get("SELECT query_embedding AS data FROM context_queries"),
  );
  expect([...new Vectors(row.data, 16).total()].map(Math.round)).toEqual([1, ...Array(15).fill(0)]);
});

test("a transformer embeds a few chunks at once, and leaves more to `index`", async () => {
  useEnvironment({ REPOBRIEF_EMBEDDER: `local:${writeTinyBert(tempFolder())}` });
  const [service, site] = [newService(), folder(SITE)];
  expect(signalsOf(await service.search(site.root, { query: "invoice" }))).toContain("meaning");
  site.write(
    Object.fromEntries(Array.from({ length: 9 }, (_, at) => [`n${at}.ts`, `export const n${at} = 1;\n`])),
  );
  const reply = await service.search(site.root, { query: "invoice" });
  expect(reply.index).toBe("partial");
  expect(reply.warnings).toEqual([
    expect.stringMatching(/missing for 9 of 14 chunks.*`repobrief index` makes them/),
  ]);
  expect(await service.index(site.root)).toMatchObject({ embedded: 9, vectors: { state: "complete" } });
});

test("a model that cannot be used costs a warning, and no answer", async () => {
  useEnvironment({ REPOBRIEF_EMBEDDER: `local:${join(tempFolder(), "gone")}` });
  const [service, { root }] = [newService(), folder(SITE)];
  const reply = await service.search(root, { query: "invoice" });
  expect(pathsOf(reply)).toEqual(["src/pay/invoice.ts"]);
  expect(reply).toMatchObject({ index: "partial", warnings: [expect.stringContaining("does not exist")] });
  expect((await service.getStatus(root)).vectors).toMatchObject({ state: "failed", missing: 5 });
});

test("a local reranker adds its signal only when asked", async () => {
  useEnvironment({ REPOBRIEF_RERANKER: `local:${writeTinyCrossEncoder(tempFolder())}` });
  const [service, { root }] = [newService(), folder(SITE)];
  expect(signalsOf(await service.search(root, { query: "export function" }))).not.toContain("rerank");
  expect(signalsOf(await service.search(root, { query: "export function", rerank: true }))).toContain(
    "rerank",
  );
});

test("a remote reranker decides a close race, and its failure is a warning", async () => {
  const server = await rerankStandIn();
  useEnvironment({ REPOBRIEF_RERANKER: "http:any", REPOBRIEF_RERANKER_URL: server.url });
  const [service, { root }] = [
    newService(),
    folder({ "a.ts": "const refund = 1;\n", "b.ts": "const refund = 2;\n" }),
  ];
  server.next(({ texts }) => ({
    body: {
      results: texts.map((text, index) => ({ index, relevance_score: text.startsWith("b.ts") ? 0.9 : 0.1 })),
    },
  }));
  expect(pathsOf(await service.search(root, { query: "refund", rerank: true }))).toEqual(["b.ts", "a.ts"]);
  server.always(401);
  const reply = await service.search(root, { query: "refund", rerank: true });
  expect(pathsOf(reply)).toEqual(["a.ts", "b.ts"]);
  expect(reply.warnings).toEqual([expect.stringContaining("not reranked")]);
});
