import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { networkEnvironment } from "../support/stand-ins/environment.js";
import { hubStandIn } from "../support/stand-ins/hub.js";
import { safetensors, seeded, wordPiece } from "../support/tiny-models.js";
import { folder, newService, tempFolder } from "../support/workspace.js";
import { SITE, useEnvironment } from "./helpers.js";

const WORDS = ["header", "footer", "retry", "cart", "invoice"];
const [ROWS, DIMENSIONS] = [WORDS.length + 4, 8];

async function setUp() {
  const random = seeded(1);
  const table = {
    shape: [ROWS, DIMENSIONS],
    values: Array.from({ length: ROWS * DIMENSIONS }, () => random()),
  };
  const files = {
    "tokenizer.json": wordPiece(WORDS),
    "model.safetensors": safetensors({ "word_embeddings.weight": table }),
  };
  const hub = await hubStandIn("acme/words", {});
  const commit = hub.publish(files);
  networkEnvironment({ HF_ENDPOINT: hub.url });
  useEnvironment({ REPOBRIEF_EMBEDDER: "local:acme/words#static" });
  const [home, { root }] = [tempFolder(), folder(SITE)];
  /** Each is a new service, as each command is a new process. */
  const search = () => newService({ home }).search(root, { query: "invoice", explain: true });
  const flip = (file: string, placeIn: (bytes: Buffer) => number) => {
    const path = join(home, "models/acme/words", commit, "files", file);
    const bytes = readFileSync(path);
    bytes[placeIn(bytes)] ^= 0x04;
    writeFileSync(path, bytes);
  };
  return { hub, home, search, flip, right: await search() };
}

/** The exponent of the last value of the last row, which is that of "invoice". */
const inLastRow = (bytes: Buffer) => bytes.length - 1;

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
