import { expect, onTestFinished, test } from "vitest";
import { storeVectors } from "../../bench/vectors/fill.js";
import { systemClock } from "../../src/core/clock.js";
import { Run } from "../../src/core/run.js";
import { findNearest } from "../../src/indexer/vectors/nearness.js";
import { dot, normalise } from "../../src/models/model.js";
import { withDatabase } from "../../src/store/database.js";
import { layoutOf } from "../../src/store/layout.js";
import { MemoryCache } from "../../src/store/memory-cache.js";
import { Store } from "../../src/store/store.js";
import { encodeVector, Probe, Vectors } from "../../src/store/vectors/codec.js";
import { likeliest } from "../../src/store/vectors/nearest.js";
import { SKETCH_BYTES, sketchesOf } from "../../src/store/vectors/sketch.js";
import { Writers } from "../../src/store/writers.js";
import { WRITES } from "../../src/store/writes.js";
import { seeded } from "../support/tiny-models.js";
import { tempFolder } from "../support/workspace.js";

const random = seeded(7);
const randomVector = (length: number) => normalise(Float32Array.from({ length }, random));

test.each([3, 384, 1537])("quantising %i dimensions keeps a cosine to a hundredth", (length) => {
  const [a, b] = [randomVector(length), randomVector(length)];
  const stored = Buffer.concat([new Uint8Array(1), encodeVector(a), encodeVector(new Float32Array(length))]);
  const vectors = new Vectors(stored.subarray(1), length);
  const cosines = vectors.cosines(new Probe(b));
  expect(dot(vectors.total(), a)).toBeCloseTo(1, 2);
  expect(Math.abs(cosines[0] - dot(a, b))).toBeLessThan(0.01);
  expect(cosines[1]).toBe(0);
});

test("among many chunks the first round holds the nearest, and the rounds hold each row once", () => {
  const [count, dimensions] = [24_000, 48];
  const data = Buffer.concat(Array.from({ length: count }, () => encodeVector(randomVector(dimensions))));
  const vectors = new Vectors(data, dimensions);
  const slab = sketchesOf(vectors, new Float32Array(dimensions));
  const rows = Array.from({ length: count / 4 }, (_, id) => ({
    id,
    chunks: 4,
    missing: 0,
    slab,
    start: id * 4 * SKETCH_BYTES,
  }));
  const query = randomVector(dimensions);
  const cosines = vectors.cosines(new Probe(query));
  const nearest = [...cosines.keys()].sort((a, b) => cosines[b] - cosines[a]).slice(0, 10);
  const rounds = [...likeliest(rows, Int32Array.from(rows.keys()), query)];
  expect(rounds[0].length).toBeLessThan(rows.length / 4);
  expect(rounds[0]).toEqual(expect.arrayContaining(nearest.map((chunk) => Math.floor(chunk / 4))));
  expect(rounds.flat().sort((a, b) => a - b)).toEqual([...rows.keys()]);
});

test("among many chunks a filter applies before the cut-off", async () => {
  const [layout, space] = [layoutOf(tempFolder(), tempFolder()), { embedder: "e", dimensions: 16 }];
  const query = randomVector(16);
  // The first 1,000 files are the nearest, and the filter leaves them out.
  const rows = Array.from({ length: 3200 }, (_, at) => {
    const vectors = Array.from({ length: 10 }, () => randomVector(16));
    if (at < 1000) vectors[0] = query;
    return { key: String(at).padStart(4, "0"), missing: 0, data: Buffer.concat(vectors.map(encodeVector)) };
  });
  WRITES.prepare(layout, "");
  storeVectors(layout, space, rows);
  const [store, run] = [new Store(layout, systemClock, new Writers()), new Run()];
  const table = store.vectorTable(space);
  await store.follow(table, run);
  const sources = rows.map(({ key }) => ({ path: key, file: { path: key }, searchKey: key }));
  const view = { sources, files: sources.map(({ file }) => file) };
  const [scope, ground] = [view.files.slice(1000), { view, store, run }];
  const { files } = await findNearest(ground, table, query, { scope, limit: 300 });
  store.close();
  const bestOf = ({ data }) => Math.max(...new Vectors(data, 16).cosines(new Probe(query)));
  const exact = rows.slice(1000).sort((a, b) => bestOf(b) - bestOf(a));
  expect(files).toHaveLength(300);
  const paths = files.map(({ file }) => file.path);
  expect(paths.filter((path) => path < "1000")).toEqual([]);
  // The sketches are rough, so one may be missed.
  expect(exact.slice(0, 10).filter(({ key }) => paths.includes(key)).length).toBeGreaterThanOrEqual(9);
});

test("a large file is searched by its likeliest parts, and keeps its sum and every chunk's cosine", async () => {
  const [layout, space] = [layoutOf(tempFolder(), tempFolder()), { embedder: "e", dimensions: 64 }];
  const query = randomVector(64);
  const rows = [0, 31, 32, 3333, 7000].map((nearest, at) => {
    const vectors = Array.from({ length: 7001 }, () => randomVector(64));
    vectors[nearest] = query;
    return { key: `file${at}`, missing: 0, data: Buffer.concat(vectors.map(encodeVector)) };
  });
  WRITES.prepare(layout, "");
  storeVectors(layout, space, rows);
  const [store, run] = [new Store(layout, systemClock, new Writers()), new Run()];
  onTestFinished(() => store.close());
  const table = store.vectorTable(space);
  await store.follow(table, run);
  const sources = rows.map(({ key }) => ({ path: key, file: { path: key }, searchKey: key }));
  const view = { sources, files: sources.map(({ file }) => file) };
  const memory = new MemoryCache({ maxMemoryMB: 100, ttlSeconds: 100 }, systemClock);
  const { files, chunksOf } = await findNearest({ view, store, run, memory }, table, query, {
    scope: view.files,
    limit: 5,
  });
  expect(memory.bytes).toBeLessThan(rows[0].data.length / 4);
  expect(files).toHaveLength(5);
  for (const { file, best, whole } of files) {
    const vectors = new Vectors(rows.find(({ key }) => key === file.path).data, 64);
    expect(best).toBeCloseTo(1, 2);
    expect(whole).toBe(dot(normalise(vectors.total()), query));
    expect(await chunksOf(file)).toEqual(vectors.cosines(new Probe(query)));
  }
  WRITES.dropContents(layout, ["file1"]);
  const left = withDatabase(layout.index, (index) => index.all("SELECT id FROM vectors").length);
  expect(left).toBe(4 * (Math.ceil(7001 / 32) + 1));
});

test("a table in memory follows what other connections add, replace and drop", async () => {
  const [layout, space] = [layoutOf(tempFolder(), tempFolder()), { embedder: "e", dimensions: 4 }];
  const add = (key: string, missing = 0) =>
    storeVectors(layout, space, [{ key, missing, data: encodeVector(randomVector(4)) }]);
  const store = new Store(layout, systemClock, new Writers());
  onTestFinished(() => store.close());
  const seen = async () => {
    const table = store.vectorTable(space);
    await store.follow(table, new Run());
    return Array.from(table.slots.byKey.keys(), (key) => key + table.rowOf(key).missing).sort();
  };
  WRITES.prepare(layout, "");
  for (const key of "abcde") add(key, 1);
  expect(await seen()).toHaveLength(5);
  add("a");
  add("a", 1);
  WRITES.dropContents(layout, ["b"]);
  expect(await seen()).toEqual(["a0", "c1", "d1", "e1"]);
  WRITES.clear(layout, false);
  add("f");
  expect(await seen()).toEqual(["f0"]);
});

test("over the cap, local vectors are evicted and paid ones are not", () => {
  const layout = layoutOf(tempFolder(), tempFolder());
  const vectors = Array.from({ length: 200 }, (_, at) => ({
    key: Uint8Array.of(at),
    data: new Uint8Array(400),
  }));
  WRITES.prepare(layout, "");
  for (const shelf of ["artifacts", "user"]) WRITES.keepVectors(layout, shelf, vectors);
  WRITES.tidy(layout, 1);
  const count = (file) =>
    withDatabase(file, (database) => database.all("SELECT key FROM text_vectors").length);
  expect([count(layout.artifacts), count(layout.user)]).toEqual([0, 200]);
});
