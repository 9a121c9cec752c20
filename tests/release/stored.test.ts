import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { packageFile } from "../../src/core/package-files.js";
import { versionOf, withDatabase } from "../../src/store/database.js";
import { layoutOf } from "../../src/store/layout.js";
import { DATABASE_KINDS, SCHEMAS, USER_MIGRATIONS } from "../../src/store/schema.js";
import { useRemote } from "../semantic/helpers.js";
import { withVectors } from "../support/stand-ins/embedders.js";
import { folder, newService, tempFolder } from "../support/workspace.js";

// `homes/VERSION/` has the databases as that release wrote them. None is ever changed or deleted.
// After changing a schema, delete `homes/unreleased/` and run this file with KEEP_HOME=1. A release renames that folder.
const HOMES = packageFile("tests/release/homes");
/** What a kept database has in place of its workspace's folder. */
const STAND_IN = "/workspace";
const NOW = Date.UTC(2027, 0, 1);

const FILES = {
  "src/cart.ts":
    'import { tax } from "./tax";\n\nexport function total(net: number) {\n  return net + tax(net);\n}\n',
  "src/tax.ts": "export function tax(net: number) {\n  return net / 5;\n}\n",
  "tools/report.py": "def monthly_report(orders):\n    return len(orders)\n",
};
const CHOICES = [
  { path: "src", mode: "full" },
  { path: "tools", mode: "off" },
];
const ISSUE = { number: 7, title: "The tax on a total is rounded", body: "See src/tax.ts.", state: "open" };

/** Names another folder as the workspace, in whichever tables the database has. */
function moveWorkspace(file: string, from: string, to: string) {
  withDatabase(file, (database) => {
    const columns = database.all(
      `SELECT t.name AS tableName, c.name FROM sqlite_master t, pragma_table_info(t.name) c
       WHERE t.type = 'table' AND (c.name = 'workspace' OR t.name || '.' || c.name IN ('facts.value', 'folders.path', 'file_cache.key'))`,
    );
    for (const { tableName, name } of columns)
      database.run(`UPDATE ${tableName} SET ${name} = replace(${name}, ?, ?)`, from, to);
  });
}

async function keepHome(destination: string) {
  if (existsSync(destination))
    throw new Error(`${destination} exists. Delete it, or rename it if it was released.`);
  await useRemote();
  const [home, { root }] = [tempFolder(), folder().write(FILES)];
  const service = newService({ home, clock: { now: () => NOW } });
  await service.index(root);
  await service.saveSelection(root, { name: "prices", choices: CHOICES });
  await service.manageIssues(root, { action: "import", issues: [ISSUE] });
  await service.search(root, { query: "tax on a total" });
  await service.close();
  mkdirSync(destination, { recursive: true });
  for (const kind of DATABASE_KINDS) {
    const file = layoutOf(home, root)[kind];
    moveWorkspace(file, root, STAND_IN);
    withDatabase(file, (database) => database.exec("VACUUM"));
    writeFileSync(join(destination, `${kind}.db.gz`), gzipSync(readFileSync(file)));
  }
}

function restored(release: string) {
  const [home, { root }] = [tempFolder(), folder(FILES)];
  const layout = layoutOf(home, root);
  for (const name of readdirSync(join(HOMES, release))) {
    const kind = name.replace(".db.gz", "");
    const file = kind === "index" ? join(layout.index, "index.db") : layout[kind];
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, gunzipSync(readFileSync(join(HOMES, release, name))));
    moveWorkspace(file, STAND_IN, root);
  }
  return { home, root, layout };
}

const schemaOf = (file: string) =>
  withDatabase(file, (database) => database.all("SELECT name, sql FROM sqlite_master ORDER BY name"));

test("a home of today's formats is kept", async () => {
  if (process.env.KEEP_HOME) await keepHome(join(HOMES, "unreleased"));
  const versions = readdirSync(HOMES).map((release) => {
    const { layout } = restored(release);
    return DATABASE_KINDS.map((kind) => withDatabase(layout[kind], versionOf));
  });
  expect(versions).toContainEqual(DATABASE_KINDS.map((kind) => SCHEMAS[kind].version));
});

describe.each(readdirSync(HOMES))("the home of %s", (release) => {
  test("has the schema of user.db that its migrations still make", () => {
    const [kept, made] = [restored(release).layout.user, join(tempFolder(), "made.db")];
    writeFileSync(made, "");
    for (const sql of USER_MIGRATIONS.slice(0, withDatabase(kept, versionOf)))
      withDatabase(made, (database) => database.exec(sql));
    expect(schemaOf(made)).toEqual(schemaOf(kept));
  });

  test("has its vectors refused if another model has taken their name", async () => {
    const [server, { home, root }] = [await useRemote(), restored(release)];
    const service = newService({ home });
    server.always(withVectors((vector) => vector.toReversed()));
    await service.search(root, { query: "tax" });
    expect((await service.index(root)).vectors).toMatchObject({
      state: "failed",
      problem: expect.stringContaining("--force"),
    });
    const { embedded, vectors } = await service.index(root, { force: true });
    expect(vectors).toMatchObject({ state: "complete", embedded });
  });

  test("opens with all of the user's data", async () => {
    const { home, root } = restored(release);
    const service = newService({ home });
    expect(await service.getSelections(root)).toEqual({
      selections: [{ name: "prices", choices: CHOICES, updatedAt: NOW }],
      warnings: [],
    });
    expect((await service.getQueries(root)).queries).toMatchObject([
      {
        query: "tax on a total",
        createdAt: NOW,
        retrievedChunks: expect.arrayContaining(["src/tax.ts:1-3"]),
      },
    ]);
    expect(await service.getMetrics(root)).toMatchObject({ filesParsed: 3, totalSearches: 1 });
    expect((await service.search(root, { query: "tax rounded" })).issues).toMatchObject([{ number: 7 }]);
  });

  test("answers as a new one does, and pays for no vector twice", async () => {
    const [server, { home, root }] = [await useRemote(), restored(release)];
    const answers = async (service) => {
      const { rootHash, imports, vectors, warnings } = await service.index(root);
      const sent = server.texts().length;
      const { text } = await service.generateContext(root, { task: "tax on a total" });
      const { references } = await service.getReferences(root, { target: "tax" });
      const { matches } = await service.grep(root, { pattern: "monthly_report" });
      return [sent, { rootHash, imports, vectors, warnings, text, references, matches }];
    };
    const [sent, kept] = await answers(newService({ home }));
    // Release 1.0.0 kept no probe's vector, so one short chunk has to show that the model is still the same.
    expect(sent).toBe(release === "1.0.0" ? 1 : 0);
    expect(kept).toEqual((await answers(newService()))[1]);
    expect(kept.vectors).toMatchObject({ state: "complete", missing: 0 });
  });
});

test("the home of 1.0.0 has its index built again unasked, with the paid vectors, and sends no code before `index`", async () => {
  const [server, { home, root, layout }] = [await useRemote(), restored("1.0.0")];
  const service = newService({ home });
  expect(await service.search(root, { query: "tax" })).toMatchObject({ index: "complete", warnings: [] });
  expect(await service.getStatus(root)).toMatchObject({ vectors: { state: "complete" } });
  writeFileSync(join(root, "new.ts"), "export const discount = 1;\n");
  expect((await service.search(root, { query: "tax" })).warnings).toEqual([
    expect.stringContaining("`repobrief index`"),
  ]);
  expect(server.texts()).toEqual(["tax"]);
  expect(existsSync(join(layout.index, "index.db"))).toBe(false);

  const other = await useRemote();
  await service.search(root, { query: "total" });
  expect(other.received).toEqual([]);
  expect(await service.index(root)).toMatchObject({ embedded: 1, vectors: { state: "complete" } });
});

test("what 1.0.0 saved follows a folder that moves before this release has opened it", async () => {
  const { home, root } = restored("1.0.0");
  const [service, moved] = [newService({ home }), join(tempFolder(), "moved")];
  await service.getSelections(tempFolder());
  renameSync(root, moved);
  expect((await service.getSelections(moved)).selections).toMatchObject([{ name: "prices" }]);
});
