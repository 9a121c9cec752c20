import { cpSync, existsSync, utimesSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { folder, newService, repository, stubs, tempFolder, workspaceAt } from "../support/workspace.js";

const HOUR = 3600_000;
const code = (name, value = 1) => `const ${name} = ${value};\n`;

function commitAt(repo, hoursAgo, files) {
  vi.stubEnv("GIT_COMMITTER_DATE", new Date(Date.now() - hoursAgo * HOUR).toISOString());
  onTestFinished(() => vi.unstubAllEnvs());
  return repo.commit(files);
}

/** Each file has one plain constant, so its score is its points for recency and the working set. */
async function factsOf(root, request = {}, service = newService()) {
  const { byFile, workingSet, warnings } = await service.getCodeMap(root, request);
  const points = Object.fromEntries(
    Object.entries(byFile).map(([path, [first]]) => [path, first?.importanceScore]),
  );
  return { points, workingSet, warnings };
}

function aged() {
  const repo = commitAt(repository(), 1000, { "old.ts": code("old") });
  commitAt(repo, 100, { "week.ts": code("week") });
  commitAt(repo, 5, { "sub/day.ts": code("day") });
  return commitAt(repo, 0.1, { "sub/hour é.ts": code("hour") });
}

test("a clean file is as old as its last commit, whatever its own time", async () => {
  expect(await factsOf(aged().root)).toEqual({
    points: { "old.ts": 0, "week.ts": 3, "sub/day.ts": 7.5, "sub/hour é.ts": 35 },
    workingSet: { openFiles: [], recentlyModified: ["sub/hour é.ts"], gitChanges: [], currentBranch: "main" },
    warnings: [],
  });
});

test.each([{}, { patterns: ["*.ts", "pad/"] }])(
  "edited, staged and new files go by their own time: %j",
  async (request) => {
    const padding = stubs(
      ...Array.from({ length: "patterns" in request ? 60 : 0 }, (_, index) => `pad/${index}.txt`),
    );
    const repo = commitAt(repository(), 1000, {
      "a.ts": code("a"),
      "b.ts": code("b"),
      "c.ts": code("c"),
      "d.ts": code("d"),
      ...padding,
    });
    repo.write({ "a.ts": code("a", 2), "b.ts": code("b", 22), "new.ts": code("n"), "c.ts": code("c") });
    repo.write({ "d.ts": code("d").replace("\n", "\r\n") }).git("add", "b.ts");
    const yesterday = new Date(Date.now() - 20 * HOUR);
    utimesSync(repo.at("a.ts"), yesterday, yesterday);
    expect(await factsOf(repo.root, request)).toMatchObject({
      points: { "a.ts": 27.5, "b.ts": 35, "c.ts": 0, "d.ts": 0, "new.ts": 35 },
      workingSet: { gitChanges: ["a.ts", "b.ts", "new.ts"], recentlyModified: ["b.ts", "new.ts"] },
    });
  },
);

test("a subfolder, a commit and a detached head each get their own facts", async () => {
  const repo = aged().write({ "sub/day.ts": code("edited") });
  expect(await factsOf(repo.at("sub"))).toMatchObject({
    points: { "day.ts": 35, "hour é.ts": 35 },
    workingSet: { gitChanges: ["day.ts"] },
  });
  const past = await factsOf(repo.root, { ref: "HEAD~1" });
  expect(past.points).toEqual({ "old.ts": 0, "week.ts": 3, "sub/day.ts": 7.5 });
  expect(past.workingSet).toEqual({ openFiles: [], recentlyModified: [], gitChanges: [] });
  repo.git("switch", "-q", "--detach");
  expect((await factsOf(repo.root)).workingSet.currentBranch).toBeUndefined();
});

test("an import, a shallow clone and a copy make nothing recent", async () => {
  const many = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`f${index}.ts`, code("f")]));
  const source = repository()
    .commit({ "a.ts": code("a") })
    .commit({ "b.ts": code("b") });
  const [shallow, copy] = [workspaceAt(tempFolder()), tempFolder()];
  shallow.git("clone", "-q", "--depth=1", `file://${source.root}`, ".");
  cpSync(repository().commit(many).root, copy, { recursive: true });
  const service = newService();
  for (const root of [
    repository().commit(stubs("README")).commit(many).root,
    shallow.root,
    copy,
    copy,
    folder(many).root,
  ])
    expect((await factsOf(root, {}, service)).workingSet).toMatchObject({
      recentlyModified: [],
      gitChanges: [],
    });
  shallow.git("fetch", "-q", "--unshallow");
  expect((await factsOf(shallow.root, {}, service)).workingSet.recentlyModified).toEqual(["b.ts"]);
});

test("without git, a file is recent when it is younger than the folder's copy", async () => {
  const workspace = folder({ "a.ts": code("a"), "b.ts": code("b") });
  utimesSync(workspace.at("a.ts"), 1000, 1000);
  expect((await factsOf(workspace.root)).workingSet).toEqual({
    openFiles: [],
    recentlyModified: ["b.ts"],
    gitChanges: [],
  });
});

test("a stored history that is extended equals one read afresh", async () => {
  const [repo, service] = [aged(), newService()];
  const steps = [
    () => commitAt(repo, 3, { "old.ts": code("old", 2) }),
    () => repo.git("switch", "-qc", "side", "HEAD~3"),
    () => commitAt(repo, 50, { "side.ts": code("side") }),
    () => repo.git("merge", "-q", "--no-edit", "main"),
    () => repo.git("switch", "-q", "main"),
    () => {
      repo.git("branch", "-qD", "side");
      repo.git("reset", "-q", "--hard", "HEAD~2");
      repo.git("reflog", "expire", "--expire=now", "--all");
      repo.git("gc", "-q", "--prune=now");
      commitAt(repo, 30, { "week.ts": code("week", 2) });
    },
  ];
  await factsOf(repo.root, {}, service);
  for (const step of steps) {
    step();
    expect(await factsOf(repo.root, {}, service)).toEqual(await factsOf(repo.root));
  }
});

test("a submodule's files are not changes, and ignored files are not named", async () => {
  const repo = repository().commit({ "a.ts": code("a"), ".aiignore": "hidden.ts" });
  repo.git("submodule", "add", "-q", repository().commit({ "x.ts": code("x") }).root, "libs/one");
  repo.commit().write({ "hidden.ts": code("h") });
  const { workingSet, warnings } = await factsOf(repo.root, {
    openFiles: ["hidden.ts", "a.ts:1", "../away.ts"],
  });
  expect(workingSet).toMatchObject({ openFiles: ["a.ts"], gitChanges: [] });
  expect(warnings).toEqual([
    expect.stringContaining("The open file hidden.ts"),
    expect.stringContaining("../away.ts"),
  ]);
});

test("the repository's filters and diff programs are not run", async () => {
  const repo = repository()
    .commit({ "a.ts": code("a"), ".gitattributes": "*.ts filter=x diff=x" })
    .commit({ "a.ts": code("a", 2) });
  const marker = `${tempFolder()}/ran`;
  for (const key of ["filter.x.clean", "diff.x.textconv", "diff.external"])
    repo.git("config", key, `touch '${marker}'`);
  repo.write({ "a.ts": code("a", 3) });
  expect((await factsOf(repo.root)).workingSet.gitChanges).toEqual(["a.ts"]);
  expect(existsSync(marker)).toBe(false);
});
