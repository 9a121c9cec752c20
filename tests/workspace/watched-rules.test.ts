import fs, { appendFileSync, linkSync, symlinkSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { folder, listed, newService, repository, stubs, tempFolder } from "../support/workspace.js";

afterEach(() => void vi.unstubAllEnvs());

/** A service that has scanned the folder, and now goes by events. */
async function watching(root: string, options = {}) {
  const service = newService({ watch: true, ...options });
  for (let turn = 0; turn < 2; turn++) await listed(root, {}, service);
  return service;
}

const pathsFound = async (service, root: string, pattern: string) =>
  JSON.stringify(await service.grep(root, { pattern })).match(/\w+\.ts/g) ?? [];

test.each([
  ["the repository's core.excludesFile", (repo, file) => repo.git("config", "core.excludesFile", file)],
  ["the global core.excludesFile", (repo, file) => repo.git("config", "--global", "core.excludesFile", file)],
  ["a nested .gitattributes", (repo) => repo.write({ "data/.gitattributes": "*.csv filter=git-crypt" })],
  ["info/attributes", (repo) => repo.write({ ".git/info/attributes": "*.csv filter=git-crypt" })],
  ["a new bare repository", (repo) => repo.git("init", "-q", "--bare", "data")],
])("a watching service sees %s as a new one does", async (_name, change) => {
  vi.stubEnv("GIT_CONFIG_GLOBAL", folder().at("config"));
  const repo = repository().commit(stubs("a.ts")).write(stubs("data/rows.csv"));
  const service = await watching(repo.root);
  change(repo, folder({ ignore: "*.csv" }).at("ignore"));
  const paths = await listed(repo.root, {}, service);
  expect(paths).not.toContain("data/rows.csv");
  expect(paths).toEqual(await listed(repo.root));
});

test("a write through a hard link from outside is seen at once, also after a restart", async () => {
  const [workspace, outside, home] = [folder(stubs("src/a.ts", "b.ts")), folder(), tempFolder()];
  linkSync(workspace.at("src/a.ts"), outside.at("a"));
  for (const word of ["first", "second"]) {
    const service = await watching(workspace.root, { home });
    appendFileSync(outside.at("a"), `${word}();\n`);
    expect(await pathsFound(service, workspace.root, word)).toContain("a.ts");
    await service.close();
  }
});

test("so is a rule that is written through one", async () => {
  const [repo, outside] = [repository({ "data/.gitignore": "", ...stubs("data/a.csv") }), folder()];
  linkSync(repo.at("data/.gitignore"), outside.at("rules"));
  const service = await watching(repo.root);
  writeFileSync(outside.at("rules"), "*.csv");
  expect(await listed(repo.root, {}, service)).toEqual(["data/.gitignore"]);
});

test("a file that gains a second name in the workspace changes under both", async () => {
  const workspace = folder(stubs("src/a.ts", "lib/c.ts"));
  const service = await watching(workspace.root);
  linkSync(workspace.at("src/a.ts"), workspace.at("lib/b.ts"));
  appendFileSync(workspace.at("lib/b.ts"), "added();\n");
  expect(new Set(await pathsFound(service, workspace.root, "added"))).toEqual(new Set(["a.ts", "b.ts"]));
});

// A link stands in for a short name such as RUNNER~1, over which libuv aborts the process on Windows.
test("every folder is watched under its real name", async () => {
  const [repo, links] = [repository().commit(stubs("a.ts")), folder()];
  repo.git("init", "-q", "--separate-git-dir", folder().at("store"));
  symlinkSync(repo.git("rev-parse", "--absolute-git-dir").trim(), links.at("store"), "junction");
  repo.remove(".git");
  repo.write({ ".git": `gitdir: ${links.at("store")}\n` });
  symlinkSync(repo.root, links.at("root"), "junction");
  symlinkSync(tempFolder(), links.at("home"), "junction");
  const watch = vi.spyOn(fs, "watch");
  syncBuiltinESMExports();
  onTestFinished(() => {
    watch.mockRestore();
    syncBuiltinESMExports();
  });
  await watching(links.at("root"), { home: links.at("home") });
  const watched = [...new Set(watch.mock.calls.map(([location]) => `${location}`))];
  expect(watched).toHaveLength(3);
  expect(watched).toEqual(watched.map((location) => fs.realpathSync.native(location)));
});
