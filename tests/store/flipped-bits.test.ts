import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { withDatabase } from "../../src/store/database.js";
import { IndexFolder } from "../../src/store/index-folder.js";
import { SITE, useRemote, useSynonyms } from "../semantic/helpers.js";
import { writeDatabase } from "../support/stored.js";
import { newService, repository, tempFolder } from "../support/workspace.js";

const SEED = Number(process.env.FLIP_SEED ?? 29);
const ROUNDS = Number(process.env.FLIP_ROUNDS ?? 1);
const clock = { now: () => Date.UTC(2040, 0) };

function randomBelow(seed: number) {
  let state = seed;
  return (limit: number) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

function site() {
  return repository().commit(SITE, "Add the navigation bar").commit({
    "banner.ts": "export function banner() {\n  return 1;\n}\n",
    "page.ts": 'import { banner } from "./banner";\n\nexport const page = () => banner();\n',
  }).root;
}

/** Between them, these read every kind of stored data. */
async function answersOf(service, root: string) {
  const { results, commits, index, warnings } = await service.search(root, { query: "navigation banner" });
  const answers = [
    { results, commits, index },
    (await service.grep(root, { pattern: "banner" })).files,
    (await service.getReferences(root, { target: "banner" })).references,
    (await service.getCodeMap(root)).text,
    { ...(await service.getFolder(root)), warnings: [] },
    (await service.generateContext(root, { task: "the header of the page" })).text,
    (await service.grep(root, { pattern: "header", ref: "HEAD~1" })).files,
    (await service.index(root)).vectors,
  ];
  // A temporary home gives right answers too, but builds the index again each time.
  expect(warnings.join()).not.toContain("cannot be used");
  return answers;
}

async function ask(home: string, root: string) {
  const service = newService({ home, clock, watch: false });
  return answersOf(service, root).finally(() => service.close());
}

/** A home with all that the calls store. `damage` gets a copy of it, of which the answers must be the same. */
async function soundHome() {
  useSynonyms();
  const [root, sound] = [site(), tempFolder()];
  const fresh = await ask(sound, root);
  const service = newService({ home: sound, clock, watch: false });
  await answersOf(service, root);
  await service.close();
  const check = async (label: string, damage: (home: string) => void) => {
    const home = tempFolder();
    cpSync(sound, home, { recursive: true });
    damage(home);
    expect(await ask(home, root), label).toEqual(fresh);
  };
  return { root, sound, check };
}

function flip(file: string, bits: number[]) {
  const bytes = readFileSync(file);
  for (const bit of bits) bytes[bit >> 3] ^= 1 << (bit & 7);
  writeFileSync(file, bytes);
}

const dropIndexes = (home: string) => rmSync(join(home, "indexes"), { recursive: true });

test("after flipped bits in any stored file of derived data, the answers are those of a fresh index", async () => {
  const [{ sound, check }, random] = [await soundHome(), randomBelow(SEED)];
  const names = readdirSync(sound, { recursive: true })
    .filter((name) => name !== "user.db" && statSync(join(sound, name)).isFile())
    .sort();
  for (const kind of ["artifacts.db", "search-", "vectors-", "graph", "history", "note-", ".lock"])
    expect(names.join()).toContain(kind);
  for (let round = 0; round < ROUNDS; round++)
    for (const name of names) {
      const bits = statSync(join(sound, name)).size * 8;
      // One bit gets past the first check that a file meets, and many leave no block unharmed.
      for (const count of bits > 0 ? [1, Math.ceil(bits / 2000)] : []) {
        const chosen = Array.from({ length: count }, () => random(bits));
        await check(`${name}, bits ${chosen}`, (home) => flip(join(home, name), chosen));
      }
    }
});

test("nor do they change with a flipped bit in each cached outline, token count, vector and size", async () => {
  const [{ check }, random] = [await soundHome(), randomBelow(SEED)];
  const flipRows = (home: string) =>
    writeDatabase(join(home, "artifacts.db"), (artifacts) => {
      for (const table of ["file_cache", "text_vectors"])
        for (const { id, data } of artifacts.all(`SELECT rowid AS id, data FROM ${table}`)) {
          data[random(data.length)] ^= 1 << random(8);
          artifacts.run(`UPDATE ${table} SET data = ? WHERE rowid = ?`, data, id);
        }
    });
  for (let round = 0; round < 2 * ROUNDS; round++) {
    await check("rows", flipRows);
    await check("rows, and no index", (home) => [flipRows(home), dropIndexes(home)]);
  }
  await check("sizes", (home) =>
    writeDatabase(join(home, "artifacts.db"), (artifacts) =>
      artifacts.exec("UPDATE vector_sizes SET dimensions = dimensions | 64"),
    ),
  );
});

test("nor with one in the cache's header, in the text of its tables, or among its pages' bytes in use", async () => {
  const [{ sound, check }, random] = [await soundHome(), randomBelow(SEED)];
  const bytes = readFileSync(join(sound, "artifacts.db"));
  const inUse = [...bytes.keys()].filter((at) => bytes[at] !== 0);
  // These are the version that may write, the schema's format, the text encoding, and our own version.
  const header = [18 * 8 + 2, 47 * 8 + 3, 59 * 8 + 1, 63 * 8 + 2, 63 * 8];
  const words = ["used_at INTEGER", "checksum INTEGER", "UNIQUE"].map((word) => bytes.indexOf(word) * 8);
  // SQLite accepts a column's name in another case, but then gives rows with that name.
  const capital = bytes.indexOf("dimensions INTEGER") * 8 + 5;
  const anywhere = Array.from({ length: 6 * ROUNDS }, () => inUse[random(inUse.length)] * 8 + random(8));
  for (const bit of [...header, ...words, capital, ...anywhere])
    await check(`bit ${bit}`, (home) => [flip(join(home, "artifacts.db"), [bit]), dropIndexes(home)]);
});

test("nor with one in the write-ahead log that a killed process left", async () => {
  const [{ root, check }, random] = [await soundHome(), randomBelow(SEED)];
  const live = tempFolder();
  const service = newService({ home: live, clock, watch: false });
  await answersOf(service, root);
  await service.getMetrics(root);
  for (let round = 0; round < ROUNDS; round++)
    for (const name of ["artifacts.db-wal", "artifacts.db-shm"])
      await check(name, (home) => {
        cpSync(live, home, { recursive: true });
        flip(join(home, name), [random(statSync(join(home, name)).size * 8)]);
      });
});

test("a paid vector that is damaged is asked for again, and no other", async () => {
  await useRemote();
  const [home, root] = [tempFolder(), site()];
  const service = newService({ home, clock });
  await service.index(root);
  const vectors = () =>
    withDatabase(join(home, "user.db"), (user) => user.all("SELECT * FROM text_vectors ORDER BY key"));
  const sound = vectors();
  const { key, data } = vectors()[0];
  data[9] ^= 64;
  writeDatabase(join(home, "user.db"), (user) =>
    user.run("UPDATE text_vectors SET data = ? WHERE key = ?", data, key),
  );
  await service.clear(root);
  expect(await service.index(root)).toMatchObject({ embedded: 1 });
  expect(vectors()).toEqual(sound);
});

test.for(["a first", "a later"])(
  "%s pack is as usual, or partial, whenever another process clears",
  async (kind) => {
    useSynonyms();
    const [root, home] = [site(), tempFolder()];
    const { list } = IndexFolder.prototype;
    let countdown = -1;
    // These are all the moments at which a request can notice that files of the index have gone.
    const spies = ["list", "open", "stampOf"].map((method) => {
      const original = IndexFolder.prototype[method];
      return vi.spyOn(IndexFolder.prototype, method).mockImplementation(function (...args) {
        if (countdown-- === 0) for (const name of list.call(this)) this.remove(name);
        return original.apply(this, args);
      });
    });
    const service = newService({ home, clock, watch: false });
    const pack = () => service.generateContext(root, { task: "the bottom of the receipt" });
    const usual = (await pack()).text;
    // Only their meaning leads to these.
    expect(usual).toMatch(/footer|invoice/i);
    let moment = 0;
    for (; countdown < 0; moment++) {
      await (kind === "a first" ? service.clear(root) : service.index(root));
      await service.getMetrics(root);
      countdown = moment;
      const { text, metadata } = await pack();
      if (metadata.index === "complete") expect(text, `moment ${moment}`).toBe(usual);
    }
    for (const spy of spies) spy.mockRestore();
    expect(moment).toBeGreaterThan(2);
  },
);
