import { readFileSync, utimesSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { withResults, withVectors } from "../support/stand-ins/embedders.js";
import { failure } from "../support/stand-ins/server.js";
import { folder, functions, newService, repository, tempFolder } from "../support/workspace.js";
import { footer, header, KEY_LINES, noise, TOKENS } from "../text/fake-secrets.js";
import { distinctFiles, pathsOf, SITE, useEnvironment, useRemote } from "./helpers.js";

const accepted = (server) =>
  server.received.filter(({ status }) => status === 200).flatMap(({ texts }) => texts);

describe.each(["openai", "gemini"])("%s", (provider) => {
  test.each([
    ["429", 429],
    ["500", 500],
    ["401", 401],
    ["short replies", withResults((results) => results.slice(1))],
    ["wrong dimensions", withVectors((vector) => vector.slice(1))],
  ])(
    "after %s the status is true, search works, and the next run does only the rest",
    async (_name, fault) => {
      const server = await useRemote(provider);
      const [service, { root }] = [newService(), folder(distinctFiles(130))];
      server.next(undefined);
      server.always(fault);
      const first = await service.index(root);
      const done = server.received[0].texts.length;
      expect(first.vectors).toMatchObject({ state: "partial", embedded: done, missing: 130 - done });
      expect(first.warnings).toEqual([expect.stringContaining("Vectors are missing")]);
      expect((await service.getStatus(root)).vectors).toEqual(first.vectors);
      const reply = await service.search(root, { query: "function step77" });
      expect(reply).toMatchObject({ index: "partial", warnings: [expect.stringMatching(/vectors/i)] });
      expect(pathsOf(reply)[0]).toBe("f77.ts");

      server.always();
      const second = await service.index(root);
      expect(second).toMatchObject({ embedded: 130 - done, warnings: [] });
      expect(second.vectors).toEqual({
        ...first.vectors,
        state: "complete",
        embedded: 130,
        missing: 0,
        problem: undefined,
      });
    },
  );
});

test("when nothing could be embedded, the state is failed", async () => {
  await useRemote("openai", { key: "right" });
  const [service, { root }] = [newService(), folder(SITE)];
  const { vectors } = await service.index(root);
  expect(vectors).toMatchObject({
    state: "failed",
    embedded: 0,
    missing: 5,
    problem: expect.stringContaining("key"),
  });
  const reply = await service.search(root, { query: "invoice" });
  expect(reply).toMatchObject({ index: "partial", warnings: [expect.stringMatching(/vectors/i)] });
  expect(pathsOf(reply)).toEqual(["src/pay/invoice.ts"]);
});

test("a restart, a touch, a rename, a switch of branch and `clear` send nothing again", async () => {
  const server = await useRemote();
  const [home, repo] = [tempFolder(), repository().commit({ ...SITE, "long.ts": functions("step", 30) })];
  await newService({ home }).index(repo.root);
  const [service, sent] = [newService({ home }), server.texts().length];
  utimesSync(repo.at("src/retry.ts"), 1, 1);
  repo.git("switch", "-q", "-c", "other");
  repo.git("mv", "src/retry.ts", "again.ts");
  repo.commit({ "long.ts": readFileSync(repo.at("long.ts"), "utf8").replace("+ 7;", "+ 8;") });
  expect((await service.index(repo.root)).embedded).toBe(1);
  repo.git("switch", "-q", "main");
  await service.clear(repo.root, { all: true });
  expect(await service.index(repo.root)).toMatchObject({ sentTokens: 0, vectors: { state: "complete" } });
  expect(server.texts()).toHaveLength(sent + 1);
});

test("models never mix, even at one size, and going back to one costs nothing", async () => {
  const server = await useRemote();
  const [service, { root }] = [newService(), folder(SITE)];
  const use = async (model, dimensions) => {
    useEnvironment({ REPOBRIEF_EMBEDDER: `openai:${model}` });
    server.always(withVectors((vector) => vector.slice(0, dimensions).map((value) => value + 0.1)));
    const before = (await service.getStatus(root)).vectors.state;
    const { embedded, vectors } = await service.index(root);
    expect((await service.search(root, { query: "invoice" })).warnings).toEqual([]);
    return [before, embedded, vectors.dimensions];
  };
  expect(await use("a", 8)).toEqual(["empty", 5, 8]);
  expect(await use("b", 4)).toEqual(["empty", 5, 4]);
  expect(await use("c", 4)).toEqual(["empty", 5, 4]);
  expect(await use("a", 8)).toEqual(["complete", 0, 8]);
});

test("another model behind the same name is noticed, and replaces the first only with --force", async () => {
  const server = await useRemote();
  const [service, { root }] = [newService(), folder(SITE)];
  await service.index(root);
  server.always(withVectors((vector) => [...vector, 1]));
  expect((await service.search(root, { query: "invoice" })).warnings[0]).toMatch(
    /65 dimensions.*64.*--force/,
  );
  expect((await service.index(root)).vectors).toMatchObject({
    dimensions: 64,
    problem: expect.stringContaining("--force"),
  });
  expect(await service.index(root, { force: true })).toMatchObject({
    embedded: 5,
    vectors: { dimensions: 65 },
  });
  expect((await service.search(root, { query: "invoice" })).warnings).toEqual([]);
});

test("a first reply of the wrong size does not wedge the index", async () => {
  const server = await useRemote();
  const [service, { root }] = [newService(), folder(distinctFiles(40))];
  server.next(withVectors((vector) => vector.slice(0, 3)));
  expect((await service.index(root)).vectors).toMatchObject({ state: "failed", embedded: 0 });
  expect((await service.index(root)).vectors).toMatchObject({
    state: "complete",
    dimensions: 64,
    embedded: 40,
  });
});

test("a first probe of the wrong size does not wedge it either", async () => {
  const server = await useRemote();
  const [service, { root }] = [newService(), folder(SITE)];
  server.always((request, proper) =>
    server.probes.length === 1 ? withVectors((vector) => vector.slice(0, 3))(request, proper) : undefined,
  );
  expect((await service.index(root)).vectors.state).toBe("failed");
  expect((await service.index(root)).vectors).toMatchObject({ state: "complete", dimensions: 64 });
});

test("one rejected chunk is named, costs the others nothing, and is tried again by `index` alone", async () => {
  const server = await useRemote();
  const [service, { root }] = [newService(), folder({ ...SITE, "odd.txt": "§".repeat(40) })];
  server.always(({ texts }) =>
    texts.some((text) => text.includes("§")) ? failure(400, "Not that.") : undefined,
  );
  const { vectors } = await service.index(root);
  expect(vectors).toMatchObject({
    state: "partial",
    embedded: 5,
    missing: 1,
    problem: expect.stringContaining("odd.txt"),
  });
  const sent = server.received.length;
  expect(pathsOf(await service.search(root, { query: "invoice" }))[0]).toBe("src/pay/invoice.ts");
  expect(server.received.slice(sent).map(({ texts }) => texts)).toEqual([["invoice"]]);
  server.always();
  expect(await service.index(root)).toMatchObject({ embedded: 1, vectors: { state: "complete" } });
});

test("only `index` starts a paid run, which is counted first and refused over the cap", async () => {
  const server = await useRemote();
  const [service, site] = [newService(), folder(SITE)];
  useEnvironment({ REPOBRIEF_BACKGROUND: "", REPOBRIEF_EMBEDDER_MAX_TOKENS: "20" });
  expect((await service.search(site.root, { query: "invoice" })).warnings[0]).toMatch(
    /`repobrief index` sends.*\d+ tokens/,
  );
  const refused = await service.index(site.root);
  const count = Number(/about (\d+) tokens.*the cap is 20/.exec(refused.vectors.problem)[1]);
  await service.search(site.root, { query: "invoice" });
  expect(server.received).toEqual([]);

  useEnvironment({ REPOBRIEF_EMBEDDER_MAX_TOKENS: String(count) });
  const seen = [];
  const onProgress = ({ stage, done, total }) =>
    stage === "sending" && seen.push([done, total, server.received.length]);
  expect((await service.index(site.root, {}, { onProgress })).sentTokens).toBe(count);
  expect([seen[0], seen.at(-1)]).toEqual([
    [0, count, 0],
    [count, count, 1],
  ]);
  site.write({ "new.ts": "export const fresh = 1;\n" });
  expect(await service.search(site.root, { query: "fresh" })).toMatchObject({
    index: "complete",
    warnings: [],
  });
});

test("secrets, ignored files and paths are in no request, and no text is cut inside a character", async () => {
  const server = await useRemote();
  const [[, token], marker] = [TOKENS[4], noise(24)];
  const body = Array.from({ length: 90 }, () => KEY_LINES[0]).join("\n");
  const { root } = folder({
    "odd-name.ts": `const key = "${token}";\n`,
    "notes.md": `Our key:\n\n${header()}\n${body}\n${footer()}\n`,
    ".env.local": `A=${marker}\n`,
    ".aiignore": "private/\n",
    "private/plan.ts": `const ${marker} = 1;\n`,
    "line.txt": `${"q".repeat(7998)}🚀🚀🚀`,
  });
  const service = newService();
  expect((await service.index(root)).vectors.state).toBe("complete");
  await service.search(root, { query: `why is ${token} refused` });
  const sent = JSON.stringify(server.received.map(({ body }) => body));
  for (const text of [token, marker, KEY_LINES[0], "odd-name"]) expect(sent).not.toContain(text);
  expect(sent).toContain("REDACTED");
  expect(accepted(server)).toEqual(server.texts());
});

test("a workspace's own settings cannot choose a provider", async () => {
  const server = await useRemote();
  useEnvironment({ REPOBRIEF_EMBEDDER: "off", REPOBRIEF_EMBEDDER_URL: "" });
  const settings = `embedding: { embedder: "openai:a", url: "${server.url}" }\nreranking: { always: true }\n`;
  const { warnings } = await newService().index(folder({ ...SITE, ".ai/context.yaml": settings }).root);
  expect(warnings).toEqual(Array(2).fill(expect.stringContaining("only your own settings file")));
  expect(server.received).toEqual([]);
});

test("a large change is finished in the background while the search answers", async () => {
  const server = await useRemote();
  const [service, site] = [newService(), folder(SITE)];
  await service.index(site.root);
  useEnvironment({ REPOBRIEF_BACKGROUND: "" });
  site.write(distinctFiles(40));
  const held = [];
  server.always(({ texts }) => (texts.length > 1 ? new Promise((resolve) => held.push(resolve)) : undefined));
  const reply = await service.search(site.root, { query: "function step7" });
  expect(reply).toMatchObject({ index: "partial", warnings: [expect.stringContaining("in the background")] });
  server.always();
  for (const release of held) release(undefined);
  await vi.waitFor(
    async () => expect((await service.getStatus(site.root)).vectors.state).toBe("complete"),
    60_000,
  );
  expect(new Set(server.texts()).size).toBe(server.texts().length);
});

test("an abort keeps what was paid for", async () => {
  const server = await useRemote();
  const [service, { root }, controller] = [newService(), folder(distinctFiles(40)), new AbortController()];
  server.next(undefined, () => {
    controller.abort();
    return "hang";
  });
  await expect(service.index(root, {}, { signal: controller.signal })).rejects.toThrow(/abort/i);
  expect((await service.getStatus(root)).vectors).toMatchObject({ state: "partial", embedded: 32 });
  expect((await service.index(root)).embedded).toBe(8);
});

test("when every second request fails, or then all are denied, nothing is called complete before it is", async () => {
  const server = await useRemote();
  const [service, site] = [newService(), folder(distinctFiles(100))];
  server.always(({ number }) => (number % 2 === 0 ? 500 : undefined));
  const { vectors } = await service.index(site.root);
  const stored = new Set(accepted(server).filter((text) => text.includes("step"))).size;
  expect(vectors).toMatchObject({ embedded: stored, state: stored === 100 ? "complete" : "partial" });

  server.always(401);
  site.write({ "new.ts": "export const fresh = 1;\n" });
  expect((await service.index(site.root)).vectors).toMatchObject({ state: "partial", embedded: stored });
  expect(pathsOf(await service.search(site.root, { query: "fresh" }))).toEqual(["new.ts"]);
});
