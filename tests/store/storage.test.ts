import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { HOUR_MS } from "../../src/core/clock.js";
import { createPrivateFile, openDatabase, upgrade, withDatabase } from "../../src/store/database.js";
import { layoutOf } from "../../src/store/layout.js";
import { MemoryCache } from "../../src/store/memory-cache.js";
import { Store } from "../../src/store/store.js";
import { SITE, useRemote, useSynonyms } from "../semantic/helpers.js";
import { indexFiles, writeDatabase } from "../support/stored.js";
import { folder, newService, repository, stubs, tempFolder } from "../support/workspace.js";

test("a database migrates forward with its rows, and a newer one is left untouched", async () => {
  const file = join(tempFolder(), "a.db");
  createPrivateFile(file);
  const migrate = (steps) => {
    const database = openDatabase(file);
    const schema = { version: steps.length, stepsFrom: (version) => steps.slice(version) };
    return upgrade(file, database, schema).finally(() => database.close());
  };
  const migrations = ["CREATE TABLE notes (text)", "ALTER TABLE notes ADD COLUMN stars DEFAULT 5"];
  await migrate(migrations.slice(0, 1));
  writeDatabase(file, (database) => database.run("INSERT INTO notes VALUES (?)", "kept"));
  await expect(migrate([...migrations, "NOT SQL"])).rejects.toThrow();
  await migrate(migrations);
  expect(withDatabase(file, (database) => database.all("SELECT * FROM notes"))).toEqual([
    { text: "kept", stars: 5 },
  ]);

  const bytes = readFileSync(file);
  await expect(migrate(migrations.slice(0, 1))).rejects.toThrow("newer version");
  expect(readFileSync(file).equals(bytes)).toBe(true);
});

test("the memory cache drops the least recently used, and the old", () => {
  let now = 0;
  const cache = new MemoryCache({ maxMemoryMB: 1, ttlSeconds: 10 }, { now: () => now });
  for (const key of ["a", "b"]) cache.set(key, key, 400_000);
  cache.get("a");
  cache.set("c", "c", 400_000);
  expect(["a", "b", "c"].map((key) => cache.get(key))).toEqual(["a", undefined, "c"]);
  now = 10_001;
  expect(cache.get("a")).toBeUndefined();
});

async function openStore(home, root, clock = { now: () => 0 }) {
  const store = new Store(layoutOf(home, root), clock, expect.fail);
  onTestFinished(() => store.close());
  await store.prepare();
  return store;
}

const rowsOf = (file, table) =>
  withDatabase(file, (database) => database.all(`SELECT key FROM ${table} ORDER BY key`)).map(
    ({ key }) => key,
  );

test("the disk cap evicts the least recently used, and spares what an index uses", async () => {
  let now = 0;
  const [home, { root }] = [tempFolder(), folder(stubs("a.ts"))];
  await newService({ home, clock: { now: () => now } }).index(root);
  const store = await openStore(home, root, { now: () => ++now });
  const [inUse] = rowsOf(store.layout.artifacts, "file_cache");
  for (const key of [inUse, "revived", "old", "new"])
    await store.saveArtifacts([{ key, data: new Uint8Array(1e6) }]);
  await store.saveArtifacts([], ["revived"]);
  const keptUnder = async (bytes) => {
    await store.tidy(bytes);
    return rowsOf(store.layout.artifacts, "file_cache");
  };
  expect(await keptUnder(5e6)).toHaveLength(4);
  expect(await keptUnder(3.8e6)).toEqual([inUse, "new", "revived"]);
  expect(await keptUnder(1)).toEqual([inUse]);
  withDatabase(store.layout.artifacts, (database) => database.exec("PRAGMA wal_checkpoint(TRUNCATE)"));
  expect(statSync(store.layout.artifacts).size).toBeLessThan(1.2e6);
});

test("over the cap, local vectors are evicted and paid ones are not", async () => {
  const store = await openStore(tempFolder(), tempFolder());
  const vectors = Array.from({ length: 200 }, (_, at) => ({
    key: Uint8Array.of(at),
    data: new Uint8Array(400),
  }));
  for (const database of ["artifacts", "user"]) await store.keepVectors(database, vectors);
  await store.tidy(1);
  const count = (file) => rowsOf(file, "text_vectors").length;
  expect([count(store.layout.artifacts), count(store.layout.user)]).toEqual([0, 200]);
});

test("a write waits for another process's, and holds up no answer meanwhile", async () => {
  const [home, { root }] = [tempFolder(), folder({ "a.ts": "export const needle = 1;" })];
  const indexing = newService({ home });
  await indexing.index(root);
  await indexing.close();
  // A day later, the cache must also note that its entries are still in use.
  const service = newService({ home, clock: { now: () => Date.now() + 24 * HOUR_MS } });
  await service.getMetrics(root);
  const others = ["user", "artifacts"].map((kind) => openDatabase(layoutOf(home, root)[kind]));
  for (const other of others) other.exec("BEGIN IMMEDIATE");
  for (const query of ["needle", "a needle"])
    expect((await service.search(root, { query })).results).toHaveLength(1);
  expect((await service.generateContext(root, { task: "needle" })).text).toContain("needle = 1");
  for (const other of others) other.close();
  expect((await service.getQueries(root)).total).toBe(3);
});

test("after damage to any file of the index, the same request gives the right answer", async () => {
  useSynonyms();
  const home = tempFolder();
  const { root } = repository()
    .commit(SITE, "Add the navigation bar")
    .commit({ "a.ts": "export const banner = 1;" });
  const ask = async () => {
    const service = newService({ home, clock: { now: () => Date.UTC(2040, 0) } });
    const { results, commits, warnings } = await service.search(root, { query: "navigation banner" });
    const { files } = await service.grep(root, { pattern: "banner" });
    await service.index(root);
    await service.close();
    return { answer: { results, commits, files }, warnings };
  };
  const { answer } = await ask();
  const count = indexFiles(home, root).length;
  const told = [];
  for (let at = 0; at < count; at++) {
    const file = indexFiles(home, root)[at];
    // The directory at the end stays sound, so that each block's own checksum has to tell.
    const bytes = readFileSync(file);
    const end = bytes.length - 8 - bytes.readUInt32LE(bytes.length - 8);
    writeFileSync(
      file,
      bytes.map((byte, offset) => (offset < end && offset % 8 === 0 ? byte ^ 1 : byte)),
    );
    const { answer: again, warnings } = await ask();
    expect(again, file).toEqual(answer);
    told.push(...warnings.filter((warning) => warning.includes("is damaged")));
  }
  expect(told.length).toBeGreaterThan(4);
});

test("the index of a folder that is gone is removed", async () => {
  const home = tempFolder();
  const service = newService({ home });
  const [gone, kept] = [folder(stubs("a.ts")), folder(stubs("b.ts"))];
  await service.index(gone.root);
  gone.remove("");
  await service.index(kept.root);
  expect([gone, kept].map(({ root }) => existsSync(layoutOf(home, root).index))).toEqual([false, true]);
});

test("only the owner can read what is stored", async () => {
  const home = join(tempFolder(), "home");
  await newService({ home }).index(folder(stubs("a.ts")).root);
  const entries = ["", ...readdirSync(home, { recursive: true })];
  expect(entries).toContain("artifacts.db");
  expect(entries.filter((entry) => statSync(join(home, entry)).mode & 0o077)).toEqual([]);
});

test.each(["artifacts", "user"])("a damaged %s database is set aside, with one warning", async (kind) => {
  const [home, { root }] = [tempFolder(), folder({ "a.ts": "export const needle = 1;" })];
  const earlier = newService({ home });
  await earlier.index(root);
  await earlier.close();
  const file = layoutOf(home, root)[kind];
  writeFileSync(file, readFileSync(file).fill(7, 0, 100));
  const { text, metadata } = await newService({ home }).generateContext(root, { task: "needle" });
  expect(text).toContain("needle = 1");
  expect(metadata.warnings).toEqual([expect.stringContaining(`${file}.corrupt`)]);
});

test("a home that cannot be written to gives way to a temporary one", async () => {
  const home = folder({ file: "" }).at("file/home");
  const { files, warnings } = await newService({ home }).index(folder(stubs("a.ts")).root);
  expect(files).toBe(1);
  expect(warnings).toEqual([expect.stringContaining("no index is kept")]);
});

test("no vector is paid for that a temporary home would lose", async () => {
  const [server, home] = [await useRemote(), folder({ file: "" }).at("file/home")];
  const indexing = newService({ home }).index(folder(stubs("a.ts")).root);
  await expect(indexing).rejects.toMatchObject({ code: "storage_failed" });
  expect(server.received).toEqual([]);
});

test("a home that is deleted during a request is made again", async () => {
  const home = folder();
  const { root } = folder({ "a.ts": "export const needle = 1;" });
  let deletions = 0;
  const onProgress = ({ stage }) => stage === "indexing" && deletions++ === 0 && home.remove("");
  const { text } = await newService({ home: home.root }).generateContext(
    root,
    { task: "needle" },
    { onProgress },
  );
  expect(text).toContain("needle = 1");
  expect(existsSync(layoutOf(home.root, root).index)).toBe(true);
});

test("a damaged lock file is emptied", async () => {
  const [home, workspace] = [tempFolder(), folder(stubs("a.ts"))];
  await newService({ home }).index(workspace.root);
  writeFileSync(layoutOf(home, workspace.root).lock, Buffer.alloc(200, 7));
  expect(await newService({ home }).index(workspace.write(stubs("b.ts")).root)).toMatchObject({
    parsed: 1,
    warnings: [],
  });
});
