import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, newService } from "../support/workspace.js";
import { SITE } from "./helpers.js";
import { inLastRow, useHubModel } from "./hub-model.js";

async function setUp() {
  const [model, { root }] = [await useHubModel(), folder(SITE)];
  /** Each is a new service, as each command is a new process. */
  const search = () => newService({ home: model.home }).search(root, { query: "invoice", explain: true });
  return { ...model, search, right: await search() };
}

test("weights with a flipped bit are downloaded again, and the same search answers rightly", async () => {
  const { hub, search, flip, right } = await setUp();
  flip("model.safetensors", inLastRow);
  expect(await search()).toMatchObject({
    results: right.results,
    index: "complete",
    warnings: [expect.stringContaining("model.safetensors is damaged")],
  });
  const requests = hub.received.length;
  expect(await search()).toMatchObject({ results: right.results, warnings: [] });
  expect(hub.received).toHaveLength(requests);
});

test.each([
  ["model.safetensors", inLastRow],
  ["tokenizer.json", (bytes: Buffer) => bytes.indexOf("invoice")],
])("a damaged %s is not prepared as it is", async (file, place) => {
  const { home, search, flip, right } = await setUp();
  flip(file, place);
  rmSync(join(home, "models/.prepared"), { recursive: true });
  expect(await search()).toMatchObject({ results: right.results, warnings: [] });
});

test("offline, damaged weights are not used", async () => {
  const { hub, search, flip } = await setUp();
  flip("model.safetensors", inLastRow);
  await hub.close();
  expect(await search()).toMatchObject({
    index: "partial",
    warnings: [expect.stringContaining("is damaged"), expect.stringContaining("by words alone")],
  });
});
