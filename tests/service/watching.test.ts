import fs, { chmodSync, mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { folder, listed, newService, repository, stubs } from "../support/workspace.js";

/** A service that has seen the workspace, and so goes by events from now on. */
async function watched(workspace, options = {}) {
  const service = newService(options);
  expect((await service.getStatus(workspace.root)).watch.folders).toBeGreaterThan(0);
  return { service, files: () => listed(workspace.root, {}, service) };
}

test("ignored folders get no watches, and deleted ones give theirs back", async () => {
  const ignored = Array.from({ length: 50 }, (_, at) => [`build/${at}/a.js`, `node_modules/${at}/a.js`]);
  const workspace = repository({ ".gitignore": "build/", ...stubs("src/a/a.ts", ...ignored.flat()) });
  const { service } = await watched(workspace);
  const folders = async () => (await service.getStatus(workspace.root)).watch.folders;
  expect(await folders()).toBe(3);
  workspace.remove("src/a");
  expect(await folders()).toBe(2);
  workspace.write({ ".aiignore": "src/" });
  expect(await folders()).toBe(1);
});

test.runIf(process.platform === "linux").each([
  ["NFS", 0x6969n],
  ["Ceph", 0x00c36400n],
  ["Lustre", 0x0bd00bd0n],
])("a workspace on %s is scanned, since other machines' writes raise no events", async (name, type) => {
  const { root } = folder(stubs("a.ts"));
  const { statfsSync } = fs;
  const spy = vi
    .spyOn(fs, "statfsSync")
    .mockImplementation((path, options) => (path === root ? { type } : statfsSync(path, options)));
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  const { watch } = await newService().getStatus(root);
  expect(watch).toMatchObject({ folders: 0, problem: expect.stringContaining(name) });
});

test("a request right after a save sees it, even at the same size", async () => {
  const workspace = folder({ "a.ts": "" });
  const { service } = await watched(workspace);
  for (let save = 10; save < 40; save++) {
    workspace.write({ "a.ts": `export function savedNumber${save}() {}\n` });
    const { results } = await service.search(workspace.root, { query: `savedNumber${save}` });
    expect(results.map(({ symbols }) => symbols)).toEqual([[`savedNumber${save}`]]);
  }
});

test("new, moved and replaced folders are watched all the way down", async () => {
  const [workspace, outside] = [folder(stubs("a.ts")), folder(stubs("x/y/one.ts"))];
  const { files } = await watched(workspace);
  workspace.write(stubs("p/q/r/s.ts"));
  renameSync(outside.at("x"), workspace.at("x"));
  expect(await files()).toEqual(["a.ts", "p/q/r/s.ts", "x/y/one.ts"]);
  renameSync(workspace.at("p"), workspace.at("moved"));
  workspace.write(stubs("p/q/other.ts", "x/y/two.ts"));
  expect(await files()).toEqual(["a.ts", "moved/q/r/s.ts", "p/q/other.ts", "x/y/one.ts", "x/y/two.ts"]);
  workspace.remove("x");
  workspace.write(stubs("moved/q/r/t.ts", "p/q/u.ts", "x"));
  expect(await files()).toEqual([
    "a.ts",
    "moved/q/r/s.ts",
    "moved/q/r/t.ts",
    "p/q/other.ts",
    "p/q/u.ts",
    "x",
  ]);
});

test("a rename that changes only the case is seen", async () => {
  const workspace = folder(stubs("cart.ts", "ui/a.ts"));
  const { files } = await watched(workspace);
  renameSync(workspace.at("cart.ts"), workspace.at("Cart.ts"));
  renameSync(workspace.at("ui"), workspace.at("UI"));
  expect(await files()).toEqual(["Cart.ts", "UI/a.ts"]);
});

test("edits to rules and settings count at once, wherever the rules lie", async () => {
  const repo = repository(stubs("app/a.ts", "app/b.ts", "app/c.ts", "app/deep/d.ts", "app/e.ts"));
  const service = newService();
  const files = async () =>
    (await listed(repo.at("app"), {}, service)).filter((path) => path.endsWith(".ts"));
  expect(await files()).toHaveLength(5);
  for (const [rules, left] of [
    [{ ".gitignore": "a.ts" }, ["b.ts", "c.ts", "deep/d.ts", "e.ts"]],
    [{ ".git/info/exclude": "b.ts" }, ["c.ts", "deep/d.ts", "e.ts"]],
    [{ "app/deep/.aiignore": "d.ts" }, ["c.ts", "e.ts"]],
    [{ "app/.ai/context.yaml": "selection:\n  exclude: c.ts" }, ["e.ts"]],
  ]) {
    repo.write(rules);
    expect(await files()).toEqual(left);
  }
  repo.git("add", "--force", "app/a.ts");
  expect(await files()).toEqual(["a.ts", "e.ts"]);
});

test("commits and branch switches show in the files and in the working set", async () => {
  const repo = repository().commit(stubs("a.ts"));
  const { service, files } = await watched(repo);
  const state = async () => {
    const { commitSha, workingSet } = (await service.generateContext(repo.root)).metadata;
    expect(commitSha).toBe(repo.git("rev-parse", "HEAD").trim());
    return [workingSet.currentBranch, workingSet.gitChanges, await files()];
  };
  repo.git("switch", "-qc", "topic");
  repo.write(stubs("b.ts"));
  expect(await state()).toEqual(["topic", ["b.ts"], ["a.ts", "b.ts"]]);
  repo.commit();
  expect(await state()).toEqual(["topic", [], ["a.ts", "b.ts"]]);
  repo.git("switch", "-q", "main");
  expect(await state()).toEqual(["main", [], ["a.ts"]]);
});

test("a workspace or a home that is made anew is followed", async () => {
  const [workspace, home] = [folder(stubs("a/a.ts")), folder()];
  const { files } = await watched(workspace, { home: home.root });
  workspace.remove("");
  workspace.write(stubs("a/b.ts"));
  expect(await files()).toEqual(["a/b.ts"]);
  home.remove("");
  workspace.write(stubs("a/c.ts"));
  expect(await files()).toEqual(["a/b.ts", "a/c.ts"]);
});

test("after any changes, a watching service sees what a scanning one does", async () => {
  const [watching, scanning] = [newService(), newService({ watch: false })];
  const path = fc
    .array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join("/"));
  const actions = {
    write: (workspace, to, from) => workspace.write({ [to]: from }),
    append: (workspace, to) => workspace.write({ [to]: `${readFileSync(workspace.at(to))}+` }),
    binary: (workspace, to) => workspace.write({ [to]: Buffer.alloc(4) }),
    folder: (workspace, to) => mkdirSync(workspace.at(to), { recursive: true }),
    remove: (workspace, to) => workspace.remove(to),
    move: (workspace, to, from) => renameSync(workspace.at(from), workspace.at(to)),
    link: (workspace, to, from) => symlinkSync(workspace.at(from), workspace.at(to)),
    touch: (workspace, to) => chmodSync(workspace.at(to), 0o755),
    ignore: (workspace, to, from) => workspace.write({ [`${to.slice(0, -1)}.gitignore`]: from }),
    bringBack: (workspace, _, from) => workspace.write({ ".aiignore": `!/${from}` }),
    track: (workspace, to) => workspace.git("add", "--force", to),
  };
  const step = fc.tuple(
    fc.constantFrom("write", "write", "write", "move", ...Object.keys(actions)),
    path,
    path,
  );
  const property = fc.asyncProperty(
    fc.array(fc.array(step, { minLength: 1, maxLength: 4 }), { minLength: 12, maxLength: 12 }),
    async (rounds) => {
      const workspace = repository();
      const seenBy = async (service) => {
        const { rootHash, skipped } = await service.getStatus(workspace.root);
        return { files: await listed(workspace.root, {}, service), skipped, rootHash };
      };
      for (const steps of rounds) {
        for (const [action, to, from] of steps) {
          try {
            actions[action](workspace, to, from);
          } catch (error) {
            // Many steps are impossible, as writing below a file is.
            if (!error.syscall && !error.status) throw error;
          }
        }
        expect(await seenBy(watching)).toEqual(await seenBy(scanning));
      }
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 8 });
});

test("requests that overlap with saves each see their own", async () => {
  const workspace = folder();
  const { service } = await watched(workspace);
  await service.watch(workspace.root);
  const client = async (name) => {
    for (let save = 0; save < 10; save++) {
      workspace.write({ [`${name}.ts`]: `export function ${name}Version${save}() {}\n` });
      const { text } = await service.generateContext(workspace.root, { task: `${name}Version${save}` });
      expect(text).toContain(`function ${name}Version${save}()`);
    }
  };
  await Promise.all(["ant", "bee", "cow", "dog"].map(client));
});
