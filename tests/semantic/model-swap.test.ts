import { expect, test } from "vitest";
import { withVectors } from "../support/stand-ins/embedders.js";
import { folder, newService } from "../support/workspace.js";
import { pathsOf, SITE, useRemote } from "./helpers.js";

const OTHER_MODEL = withVectors((vector) => vector.toReversed());
const CHANGED = expect.stringMatching(/not the one that made the stored vectors.*--force/);

async function indexed(provider = "openai") {
  const [server, service, site] = [await useRemote(provider), newService(), folder(SITE)];
  await service.index(site.root);
  server.received.length = 0;
  const search = (query) => service.search(site.root, { query, retrievers: ["semantic"] });
  return { server, service, site, search };
}

test.each(["openai", "gemini"])(
  "%s: a model of the same size behind the same name is noticed",
  async (provider) => {
    const { server, service, site, search } = await indexed(provider);
    server.always(OTHER_MODEL);
    expect(await search("invoice")).toMatchObject({
      results: [],
      index: "partial",
      warnings: expect.arrayContaining([CHANGED]),
    });
    expect((await service.getStatus(site.root)).vectors).toMatchObject({ state: "failed", problem: CHANGED });
    expect(await service.index(site.root)).toMatchObject({ embedded: 0, vectors: { state: "failed" } });
    expect(await service.index(site.root, { force: true })).toMatchObject({
      embedded: 5,
      vectors: { state: "complete" },
    });
    expect(pathsOf(await search("invoice"))[0]).toBe("src/pay/invoice.ts");

    server.always();
    expect(await service.index(site.root)).toMatchObject({ embedded: 0, vectors: { state: "complete" } });
    expect(pathsOf(await search("invoice"))[0]).toBe("src/pay/invoice.ts");
  },
);

test("an edit is not embedded by the other model, even when the query's vector is remembered", async () => {
  const { server, service, site, search } = await indexed();
  await search("invoice");
  server.always(OTHER_MODEL);
  site.write({ "new.ts": "export const fresh = 1;\n" });
  expect((await search("invoice")).warnings).toEqual([CHANGED]);
  await service.index(site.root);
  expect(server.texts().join()).not.toContain("fresh");
});

test("after `clear`, the vectors of whichever model answers are found again", async () => {
  const { server, service, site, search } = await indexed();
  server.always(OTHER_MODEL);
  await service.index(site.root, { force: true });
  for (const model of [OTHER_MODEL, undefined]) {
    server.always(model);
    await service.clear(site.root, { all: true });
    server.received.length = 0;
    await service.index(site.root);
    expect(server.received).toEqual([]);
    expect(pathsOf(await search("invoice"))[0]).toBe("src/pay/invoice.ts");
  }
});

test("a model whose numbers vary a little is still the same", async () => {
  const { server, service, site, search } = await indexed();
  server.always(withVectors((vector) => vector.map((value, at) => value + (at % 2 ? 0.02 : -0.02))));
  expect((await search("invoice")).warnings).toEqual([]);
  expect((await service.index(site.root, { force: true })).embedded).toBe(0);
});
