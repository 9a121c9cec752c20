import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prepareDatabase, withDatabase, writeDatabase } from "../../src/store/database.js";
import { layoutOf } from "../../src/store/layout.js";
import { MemoryCache } from "../../src/store/memory-cache.js";
import { applyWrite, WRITES } from "../../src/store/writes.js";
import { useRemote } from "../semantic/helpers.js";
import { folder, newService, stubs, tempFolder } from "../support/workspace.js";

test("a database migrates forward with its rows, and a newer one is left untouched", () => {
  const file = join(tempFolder(), "a.db");
  const migrations = ["CREATE TABLE notes (text)", "ALTER TABLE notes ADD COLUMN stars DEFAULT 5"];
  prepareDatabase(file, migrations.slice(0, 1));
  writeDatabase(file, (database) => database.run("INSERT INTO notes VALUES (?)", "kept"));
  expect(() => prepareDatabase(file, [...migrations, "NOT SQL"])).toThrow();
  prepareDatabase(file, migrations);
  expect(withDatabase(file, (database) => database.all("SELECT * FROM notes"))).toEqual([
    { text: "kept", stars: 5 },
  ]);

  const bytes = readFileSync(file);
  expect(() => prepareDatabase(file, migrations.slice(0, 1))).toThrow("newer version");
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

test("the disk cap evicts the least recently used, and spares what an index uses", () => {
  const layout = layoutOf(tempFolder(), tempFolder());
  applyWrite({ name: "prepare", values: [layout, "1"] });
  const keys = ["in use", "revived", "old", "new"];
  for (const [time, key] of keys.entries())
    WRITES.saveArtifacts(layout, [{ key, data: new Uint8Array(1e6) }], [], time);
  WRITES.saveArtifacts(layout, [], ["revived"], 9);
  const none = new Uint32Array(0);
  WRITES.addContents(
    layout,
    [{ key: "in use terms", postings: none, chunkLengths: none, nameLength: 0, problem: null }],
    0,
    0,
  );
  const keptUnder = (bytes) => {
    WRITES.tidy(layout, bytes);
    return withDatabase(layout.artifacts, (artifacts) =>
      artifacts.all("SELECT key FROM file_cache ORDER BY key"),
    ).map(({ key }) => key);
  };
  expect(keptUnder(5e6)).toHaveLength(4);
  expect(keptUnder(3.8e6)).toEqual(["in use", "new", "revived"]);
  expect(keptUnder(1)).toEqual(["in use"]);
  expect(statSync(layout.artifacts).size).toBeLessThan(1.2e6);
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

test.each(["index", "artifacts", "user"])(
  "a damaged %s database is set aside, with one warning",
  async (kind) => {
    const [home, { root }] = [tempFolder(), folder({ "a.ts": "export const needle = 1;" })];
    const earlier = newService({ home });
    await earlier.index(root);
    await earlier.close();
    const file = layoutOf(home, root)[kind];
    writeFileSync(file, readFileSync(file).fill(7, 0, 100));
    const { text, metadata } = await newService({ home }).generateContext(root, { task: "needle" });
    expect(text).toContain("needle = 1");
    expect(metadata.warnings).toEqual([expect.stringContaining(`${file}.corrupt`)]);
  },
);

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
