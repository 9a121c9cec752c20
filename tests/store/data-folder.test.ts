import fs, {
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { withDatabase } from "../../src/store/database.js";
import { useRemote } from "../semantic/helpers.js";
import { folder, newService, stubs, tempFolder } from "../support/workspace.js";
import { useDefaultPlaces } from "./default-places.js";

const choices = (path: string) => [{ path, mode: "full" }];

async function withService(home: string | undefined, action) {
  const service = newService({ home });
  return action(service).finally(() => service.close());
}

const save = (home: string | undefined, root: string, name: string, path = "a.ts") =>
  withService(home, (service) => service.saveSelection(root, { name, choices: choices(path) }));

async function saved(home: string | undefined, root: string) {
  const { selections } = await withService(home, (service) => service.getSelections(root));
  return Object.fromEntries(selections.map(({ name, choices }) => [name, choices[0].path]));
}

test("selections, issues and paid vectors outlast a cleaned cache", async () => {
  const [server, { cache, data }] = [await useRemote(), useDefaultPlaces()];
  const { root } = folder({
    "a.ts": "export function invoiceTotal() {}\n",
    "b.ts": "export const cart = 1;\n",
  });
  await save(undefined, root, "mine");
  const paid = await withService(undefined, async (service) => {
    await service.manageIssues(root, { action: "import", issues: [{ number: 7, title: "Totals" }] });
    return service.index(root);
  });
  expect(paid.embedded).toBe(2);
  rmSync(cache, { recursive: true });
  server.received.length = 0;

  const service = newService({ home: undefined });
  expect(await service.index(root)).toMatchObject({ embedded: 0, vectors: { state: "complete" } });
  expect(await service.manageIssues(root)).toMatchObject({ total: 1 });
  expect(await saved(undefined, root)).toEqual({ mine: "a.ts" });
  expect((await service.getStatus(root)).storage).toMatchObject({ home: cache, dataFolder: data });
  expect([data, join(data, "user.db")].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
});

test("a home that is named, by the option or the variable, holds everything", async () => {
  const [{ data }, home, { root }] = [useDefaultPlaces(), tempFolder(), folder(stubs("a.ts"))];
  await save(home, root, "mine");
  vi.stubEnv("REPOBRIEF_HOME", home);
  expect(await saved(undefined, root)).toEqual({ mine: "a.ts" });
  expect([existsSync(join(home, "user.db")), existsSync(data)]).toEqual([true, false]);
});

test("naming the default home finds what has moved out of it", async () => {
  const [{ cache }, { root }] = [useDefaultPlaces(), folder(stubs("a.ts"))];
  await save(cache, root, "mine");
  expect(await saved(undefined, root)).toEqual({ mine: "a.ts" });
  expect(existsSync(join(cache, "user.db"))).toBe(false);
  expect(await saved(cache, root)).toEqual({ mine: "a.ts" });
});

test("when both places have a database, all of both is kept, also for a folder that has moved", async () => {
  const [{ cache }, other, first] = [useDefaultPlaces(), tempFolder(), folder(stubs("a.ts", "b.ts"))];
  await save(undefined, first.root, "both", "a.ts");
  await save(undefined, first.root, "alike");
  const root = join(tempFolder(), "moved");
  fs.renameSync(first.root, root);
  for (const name of ["both", "older"]) await save(other, root, name, "b.ts");
  await save(other, root, "alike");
  fs.renameSync(join(other, "user.db"), join(cache, "user.db"));
  expect(await saved(undefined, root)).toEqual({
    alike: "a.ts",
    both: "a.ts",
    "both-2": "b.ts",
    older: "b.ts",
  });
});

test("a data folder that is a link to the cache folder loses nothing", async () => {
  const [{ cache, data }, { root }] = [useDefaultPlaces(), folder(stubs("a.ts"))];
  await save(cache, root, "mine");
  mkdirSync(dirname(data), { recursive: true });
  symlinkSync(cache, data, "junction");
  expect([await saved(undefined, root), await saved(undefined, root)]).toEqual([
    { mine: "a.ts" },
    { mine: "a.ts" },
  ]);
});

test("while the data folder cannot be used the home stands in, and its data moves later", async () => {
  const [{ cache, data }, { root }] = [useDefaultPlaces(), folder(stubs("a.ts"))];
  mkdirSync(dirname(data), { recursive: true });
  writeFileSync(data, "");
  expect((await save(undefined, root, "mine")).warnings).toEqual([
    expect.stringContaining(`${data} cannot be used`),
  ]);
  rmSync(data);
  expect(await saved(undefined, root)).toEqual({ mine: "a.ts" });
  expect(existsSync(join(cache, "user.db"))).toBe(false);
});

test("a damaged database in the cache folder is set aside, and harms no other", async () => {
  const [{ cache }, { root }] = [useDefaultPlaces(), folder(stubs("a.ts"))];
  await save(undefined, root, "mine");
  writeFileSync(join(cache, "user.db"), "damaged ".repeat(100));
  expect(await newService({ home: undefined }).getSelections(root)).toMatchObject({
    selections: [{ name: "mine" }],
    warnings: [expect.stringContaining(join(cache, "user.db.corrupt"))],
  });
});

test.for(["new", "used before"])(
  "a home on a network file system, %s, has no write-ahead log",
  async (kind) => {
    const [home, { root }] = [tempFolder(), folder(stubs("a.ts"))];
    const modes = () =>
      ["user.db", "artifacts.db"].map((name) =>
        withDatabase(join(home, name), (each) => each.pragma("journal_mode")),
      );
    if (kind === "used before") {
      await save(home, root, "earlier");
      expect(modes()).toEqual(["wal", "wal"]);
    }
    const NFS = 0x6969n;
    const { statfsSync } = fs;
    const spy = vi
      .spyOn(fs, "statfsSync")
      .mockImplementation((path, options) =>
        path.startsWith(home) ? { type: NFS } : statfsSync(path, options),
      );
    syncBuiltinESMExports();
    onTestFinished(() => {
      spy.mockRestore();
      syncBuiltinESMExports();
    });
    const [one, other] = [newService({ home }), newService({ home })];
    await one.saveSelection(root, { name: "mine", choices: choices("a.ts") });
    expect(await other.generateContext(root, { selection: "mine" })).toMatchObject({
      metadata: { warnings: [] },
    });
    expect(readdirSync(home).filter((name) => /-(wal|shm)$/.test(name))).toEqual([]);
    expect(modes()).toEqual(["delete", "delete"]);
  },
);
