import { spawn } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { codeOf } from "../../src/core/errors.js";
import { Run } from "../../src/core/run.js";
import { runLater } from "../../src/core/steps.js";
import { ScanCache } from "../../src/indexer/scan-cache.js";
import { IndexFolder } from "../../src/store/index-folder.js";
import { readActivity } from "../../src/workspace/activity.js";
import { CommitTree } from "../../src/workspace/commit-tree.js";
import { FolderHashes } from "../../src/workspace/folder-hashes.js";
import { readDiff } from "../../src/workspace/git/diff/diff.js";
import { GitMemory } from "../../src/workspace/git/git-memory.js";
import { Rules } from "../../src/workspace/ignore/rules.js";
import { LiveTree } from "../../src/workspace/live-tree.js";
import { buildTree } from "../../src/workspace/merkle.js";
import { loadComparison, loadDiff } from "../../src/workspace/review.js";
import { scanWorkingTree } from "../../src/workspace/scan.js";
import { folder, repository, stubs, tempFolder } from "../support/workspace.js";

vi.mock("node:child_process", { spy: true });
vi.mock("node:fs", { spy: true });

const OPTIONS = { useGitignore: true, useAiIgnore: true, unignore: [], ownPlaces: {}, maxFiles: 10_000 };

// Every stamp is old enough to be trusted, so only the stored scan can give the answers.
beforeEach(() => {
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 60_000);
  return () => {
    clock.mockRestore();
    vi.unstubAllEnvs();
  };
});

/** What a process has of a workspace. `end` stores it. */
function start(root, cacheFolder, isWatched = false) {
  const files = new IndexFolder(cacheFolder);
  const cache = new ScanCache(files, { isInUse: false, isUsable: true });
  const git = new GitMemory(cache);
  const live = new LiveTree(
    root,
    git,
    isWatched ? { cookieFolder: tempFolder(), onHint: vi.fn() } : undefined,
  );
  const end = async () => {
    cache.flush();
    live.close();
    files.close();
    // A write within the same tick of the file system's clock would not show under the shifted clock.
    await setTimeout(20);
  };
  onTestFinished(() => live.close());
  return { git, live, end, current: (options = OPTIONS) => live.current(options, new Run()) };
}

async function scanOnce(root, cacheFolder, options = OPTIONS) {
  const { current, end } = start(root, cacheFolder);
  const tree = await current(options);
  await end();
  return tree;
}

const pathsOf = ({ records }) => records.map(({ path }) => path);
const contentOf = ({ records, skipped }) => ({
  files: records.map(({ path, hash, target }) => ({ path, hash, target })),
  skipped,
});

test("a new process starts no git and reads no folder, and after an edit reads that one file", async () => {
  const repo = repository().commit({ ".gitignore": "*.log", ...stubs("a/b/c.ts", "a/d.ts", "e/f.ts") });
  repo.commit(stubs("e/g.ts", "e/x.log"));
  const home = tempFolder();
  const ask = async () => {
    const { git, current, end } = start(repo.root, home);
    const tree = await current();
    const { ages, uncommitted, branch } = await readActivity(tree, tree.records, {
      git,
      run: new Run(),
      now: 0,
    });
    await end();
    return { recent: [...ages.keys()], uncommitted, branch, read: [...tree.held.keys()] };
  };
  const first = await ask();
  expect(first).toEqual({ recent: ["e/g.ts"], uncommitted: [], branch: "main", read: [] });
  expect(spawn).toHaveBeenCalled();
  vi.mocked(spawn).mockClear();
  vi.mocked(readdirSync).mockClear();
  expect([await ask(), await ask()]).toEqual([first, first]);
  if (process.platform !== "win32") expect(readdirSync).not.toHaveBeenCalled();

  repo.write({ "a/d.ts": "edited", "e/new.ts": "new", "e/new.log": "ignored" });
  const changed = ["a/d.ts", "e/new.ts"];
  expect(await ask()).toMatchObject({ uncommitted: changed, read: changed });
  expect(spawn).not.toHaveBeenCalled();
});

test("whatever the rules were made from, a change to it shows in the next process", async () => {
  const names = ["nested", "added", "local", "global", "included", "variable", "above", "untracked", "clone"];
  const repo = repository({ ".gitignore": "untracked.ts", "app/d/.gitignore": "", "app/d/e/.keep": "" });
  repo.write(stubs(...names.map((name) => `app/d/e/${name}.ts`)));
  repo.git("add", "-f", "app/d/e/untracked.ts");
  const user = folder({
    config: "[include]\npath = later\n",
    one: "global.ts",
    two: "global.ts\nincluded.ts",
  });
  const use = (file) => `[core]\nexcludesFile = ${JSON.stringify(user.at(file))}\n`;
  user.write({ three: "global.ts\nincluded.ts\nvariable.ts", other: use("three") });
  vi.stubEnv("GIT_CONFIG_GLOBAL", user.at("config"));
  const changes = {
    nested: () => repo.write({ "app/d/.gitignore": "nested.ts" }),
    added: () => repo.write({ "app/d/e/.aiignore": "added.ts" }),
    local: () => repo.write({ ".git/info/exclude": "local.ts" }),
    global: () => user.write({ config: use("one") + readFileSync(user.at("config"), "utf8") }),
    included: () => user.write({ later: use("two") }),
    variable: () => vi.stubEnv("GIT_CONFIG_GLOBAL", user.at("other")),
    above: () => repo.write({ ".aiignore": "above.ts" }),
    untracked: () => repo.git("rm", "-q", "--cached", "app/d/e/untracked.ts"),
    clone() {
      repo.git("init", "-q", "app/d/e");
      repo.write({ "app/d/e/.git/info/exclude": "clone.ts" });
    },
  };
  const home = tempFolder();
  let paths = pathsOf(await scanOnce(repo.at("app"), home));
  for (const [name, change] of Object.entries(changes)) {
    expect(paths).toContain(`d/e/${name}.ts`);
    change();
    paths = pathsOf(await scanOnce(repo.at("app"), home));
    expect(paths).not.toContain(`d/e/${name}.ts`);
  }
  expect(pathsOf(await scanOnce(repo.at("app"), home, { ...OPTIONS, useAiIgnore: false }))).toContain(
    "d/e/added.ts",
  );
});

test("a tree that has grown past the limit is refused", async () => {
  const [workspace, home, options] = [
    folder(stubs("a.ts", "b.ts")),
    tempFolder(),
    { ...OPTIONS, maxFiles: 2 },
  ];
  await scanOnce(workspace.root, home, options);
  await expect(scanOnce(workspace.write(stubs("c.ts")).root, home, options)).rejects.toThrow(
    "more than 2 files",
  );
});

const place = fc.constantFrom("a", "a.ts", "a/b", "a/b/c.ts", "a/d.ts", "e/f.ts", "e", "e/.env", "e/g.log");
const change = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(fc.constant("write"), place, fc.constantFrom("one", "two", "\0")) },
  fc.tuple(fc.constant("remove"), place),
  fc.tuple(fc.constantFrom("move", "link"), place, place),
  fc.tuple(fc.constantFrom("chmod", "track", "untrack", "clone"), place),
  fc.tuple(
    fc.constant("write"),
    fc.constantFrom(".gitignore", "a/.gitignore", "a/b/.aiignore", ".aiignore"),
    fc.constantFrom("", "*.ts", "b/", "e", "!e/g.log"),
  ),
);

function apply(repo, [kind, path, other]) {
  const actions = {
    write: () => repo.write({ [path]: other }),
    remove: () => repo.remove(path),
    move: () => renameSync(repo.at(path), repo.at(other)),
    link: () => symlinkSync(repo.at(other), repo.at(path)),
    chmod: () => chmodSync(repo.at(path), 0o755),
    track: () => repo.git("add", "-f", path),
    untrack: () => repo.git("rm", "-rqf", "--cached", path),
    clone: () => repo.git("init", "-q", path),
  };
  try {
    actions[kind]();
  } catch (error) {
    // Many of the generated changes are impossible, such as a write below a file.
    if (codeOf(error) === undefined && !(error instanceof Error && "status" in error)) throw error;
  }
}

test("after any changes, a stored scan gives the tree, the root hash and the diff of a new one", async () => {
  const rounds = fc.array(fc.tuple(fc.array(change, { minLength: 1, maxLength: 3 }), fc.boolean()), {
    minLength: 5,
    maxLength: 5,
  });
  const property = fc.asyncProperty(rounds, async (steps) => {
    const repo = repository().commit({ ".gitignore": "*.log", ...stubs("a.ts", "a/b/c.ts", "e/f.ts") });
    const home = tempFolder();
    for (const [changes, isWatched] of steps) {
      const { git, live, current, end } = start(repo.root, home, isWatched);
      if (isWatched) await current();
      for (const each of changes) apply(repo, each);
      const [tree, run] = [await current(), new Run()];
      const rules = new Rules(repo.root, OPTIONS);
      const fresh = await scanWorkingTree(rules, { known: () => undefined }, run);
      expect(contentOf(tree)).toEqual(contentOf(fresh));
      expect(await live.rootHash(tree.records, run)).toBe(buildTree(fresh.records).hash);
      const comparison = await loadComparison(repo.root, {}, { git, run });
      expect(await loadDiff(tree, comparison, { keptBytes: 100_000 }, run)).toEqual(
        await runLater(readDiff(rules, comparison), run),
      );
      await end();
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 12 });
});

test("a file that a watcher saw go is found again when it comes back unwatched", async () => {
  const [workspace, home] = [folder(stubs("d/a.ts", "d/b.ts")), tempFolder()];
  const { current, end } = start(workspace.root, home, true);
  await current();
  workspace.remove("d/a.ts");
  expect(pathsOf(await current())).toEqual(["d/b.ts"]);
  await end();
  writeFileSync(workspace.at("d/a.ts"), "");
  expect(pathsOf(await scanOnce(workspace.root, home))).toEqual(["d/a.ts", "d/b.ts"]);
});

test("one edit of a large tree does not rewrite its stat cache", async () => {
  const workspace = folder(stubs(...Array.from({ length: 1200 }, (_, at) => `d${at % 3}/${at}.ts`)));
  const home = tempFolder();
  await scanOnce(workspace.root, home);
  const written = new IndexFolder(home).stampOf("stat-cache");
  const tree = await scanOnce(workspace.write({ "d0/0.ts": "edited" }).root, home);
  expect([...tree.held.keys()]).toEqual(["d0/0.ts"]);
  expect(written).not.toBe("");
  expect(new IndexFolder(home).stampOf("stat-cache")).toBe(written);
});

test("after an edit, only the file's ancestors are hashed", async () => {
  const records = ["a.b/x", "a/b/c", "a/d/e", "f/g"].map((path) => ({
    path,
    hash: path,
    size: 0,
    encoding: null,
  }));
  const hashes = new FolderHashes();
  expect(await hashes.rootOf(records)).toBe(buildTree(records).hash);
  const [before, edited] = [hashes.hashed, records.with(1, { ...records[1], hash: "edited" })];
  expect(await hashes.rootOf(edited)).toBe(buildTree(edited).hash);
  expect(hashes.hashed - before).toBe(3);
});

test("a commit is listed once, and today's rules apply to it each time", async () => {
  const [repo, home] = [repository().commit(stubs("a/b.ts", "a/c.ts")), tempFolder()];
  const commit = repo.git("rev-parse", "HEAD").trim();
  const load = async ({ git }) => {
    const tree = await CommitTree.load(new Rules(repo.root, OPTIONS, git), { commit }, new Run());
    tree.close();
    return pathsOf(tree);
  };
  const first = start(repo.root, home);
  await load(first);
  await first.end();
  vi.mocked(spawn).mockClear();
  const second = start(repo.root, home);
  expect(await load(second)).toEqual(["a/b.ts", "a/c.ts"]);
  repo.write({ "a/.aiignore": "c.ts" });
  expect(await load(second)).toEqual(["a/b.ts"]);
  expect(spawn).not.toHaveBeenCalled();
});

test("a review's two sides are stored until a ref moves", async () => {
  const [repo, home] = [repository().commit(stubs("a.ts")), tempFolder()];
  repo.git("branch", "team/base");
  repo.commit(stubs("b.ts"));
  const baseOf = async () => {
    const { git, end } = start(repo.root, home);
    const { from } = await loadComparison(repo.root, { base: "team/base" }, { git, run: new Run() });
    await end();
    return from;
  };
  const idOf = (revision) => repo.git("rev-parse", revision).trim();
  await baseOf();
  vi.mocked(spawn).mockClear();
  expect(await baseOf()).toBe(idOf("HEAD~1"));
  expect(spawn).not.toHaveBeenCalled();
  repo.git("branch", "-f", "team/base", "HEAD");
  expect(await baseOf()).toBe(idOf("HEAD"));
});
