import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addQuery } from "../../src/store/query-log.js";
import { writeDatabase } from "../support/stored.js";
import { folder, newService, tempFolder } from "../support/workspace.js";
import { noise } from "../text/fake-secrets.js";
import { cli } from "./shop.js";

const FILES = { "up.ts": "export function retryUpload() {}\n" };

function setUp() {
  const home = tempFolder();
  const service = newService({ home, clock: { now: () => 1_800_000_000_000 } });
  const onDisk = () =>
    readdirSync(home)
      .filter((name) => name.startsWith("user.db"))
      .map((name) => readFileSync(join(home, name), "latin1"))
      .join();
  return { service, root: folder(FILES).root, database: join(home, "user.db"), onDisk };
}

test("each search and each pack with a task is logged for its workspace, newest first", async () => {
  const { service, root } = setUp();
  const { tokenCount, latencyMs } = await service.search(root, {
    query: 'upload\'s "retry"',
    phase: "design",
  });
  const { metadata } = await service.generateContext(root, { task: "retry uploads" });
  await service.generateContext(root, { files: ["up.ts"] });
  await service.search(folder(FILES).root, { query: "elsewhere" });
  const shared = { retrievedChunks: ["up.ts:1-1"], createdAt: 1_800_000_000_000 };
  expect((await service.getQueries(root)).queries).toMatchObject([
    { ...shared, query: "retry uploads", tokenCount: metadata.totalTokens },
    { ...shared, query: 'upload\'s "retry"', phase: "design", tokenCount, latencyMs },
  ]);
  expect(await service.getQueries(root, { limit: 1 })).toMatchObject({ queries: [{}], total: 2 });
  expect((await service.getStatus(root)).loggedQueries).toBe(2);
});

test("a row is small, and has no secret even where the cut falls inside one", async () => {
  const { service, root, onDisk } = setUp();
  const token = `ghp_${noise(36)}`;
  await service.search(root, {
    query: `upload ${token} ${"é ".repeat(650)}${token} ${"more ".repeat(9000)}`,
  });
  const [{ query }] = (await service.getQueries(root)).queries;
  expect(query).toMatch(/^upload \[REDACTED:github-token\].*…$/);
  expect(Buffer.byteLength(query)).toBeLessThanOrEqual(2000);
  expect(onDisk()).not.toContain(token.slice(0, 8));
});

test("a workspace keeps its last 1,000 rows", async () => {
  const { service, root, database } = setUp();
  await service.search(root, { query: "oldest" });
  await service.getQueries(root);
  writeDatabase(database, (user) => {
    for (let at = 0; at < 1000; at++)
      addQuery(user, root, {
        id: `${at}`,
        query: `${at}`,
        retrievedChunks: [],
        tokenCount: 0,
        latencyMs: 0,
        createdAt: 0,
      });
  });
  const { queries, total } = await service.getQueries(root, { limit: 5000 });
  expect([total, queries[0].query, queries.at(-1)?.query]).toEqual([1000, "999", "0"]);
});

test("a log that cannot be written costs only a warning", async () => {
  const { service, root, database } = setUp();
  await service.index(root);
  writeDatabase(database, (user) => user.exec("DROP TABLE context_queries"));
  const told = [];
  service.on("warning", ({ message }) => told.push(message));
  expect((await service.search(root, { query: "upload" })).results).toMatchObject([{ path: "up.ts" }]);
  expect((await service.generateContext(root, { task: "upload" })).metadata.fileCount).toBe(1);
  await service.close();
  expect(told).toEqual(
    Array(2).fill(expect.stringMatching(/^The query log.* could not be written: no such table/)),
  );
});

test("clear leaves the log, and erasing the log leaves the index and no trace", async () => {
  const { service, root, onDisk } = setUp();
  await service.search(root, { query: "upload the zanzibar merger" });
  await service.clear(root, { all: true });
  expect((await service.getQueries(root)).total).toBe(1);
  await service.index(root);
  await service.clear(root, { queries: true });
  expect(await service.getStatus(root)).toMatchObject({ loggedQueries: 0, state: "current" });
  expect(onDisk()).not.toContain("zanzibar");
});

test("status counts and lists the log, and clear --queries erases it", async () => {
  const workspace = folder(FILES);
  await cli(workspace, ["search", "retry\nupload", "--phase", "tasks"]);
  expect((await cli(workspace, ["status"])).stdout).toMatch(/^Queries +1 in the log$/m);
  expect((await cli(workspace, ["status", "--queries"])).stdout).toMatch(
    / tokens {2}\[tasks\] retry upload\n$/,
  );
  expect((await cli(workspace, ["clear", "--queries"])).stderr).toMatch(/^Erased the query log/);
  expect((await cli(workspace, ["status", "--queries"])).stdout).toBe("");
});
