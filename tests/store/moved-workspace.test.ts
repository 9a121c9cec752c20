import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useRemote } from "../semantic/helpers.js";
import { folder, newService, stubs, tempFolder, workspaceAt } from "../support/workspace.js";

const ALL = { selections: ["mine"], issues: 1, queries: 1 };
const NONE = { selections: [], issues: 0, queries: 0 };
const CHOICES = [{ path: "a.ts", mode: "full" }];

function create(root: string, kind: string, file = "a.ts") {
  const workspace = workspaceAt(root).write(stubs(file, `sub/${file}`));
  if (kind === "folder") return workspace;
  workspace.git("init", "-q");
  if (kind === "clone") workspace.git("remote", "add", "origin", `git@example.com:acme/${file}.git`);
  return workspace.commit();
}

/** A workspace with one of everything saved, and a service that stays open. */
async function used(kind = "repository", below = "") {
  const [parent, home] = [folder(), tempFolder()];
  const { root } = create(parent.at("repo"), kind);
  let now = 0;
  const service = newService({ home, watch: false, clock: { now: () => ++now } });
  const at = join(root, below);
  await service.saveSelection(at, { name: "mine", choices: CHOICES });
  await service.manageIssues(at, { action: "import", issues: [{ number: 7, title: "Totals" }] });
  await service.search(at, { query: "totals" });
  const stored = async (path: string) => ({
    selections: (await service.getSelections(path)).selections.map(({ name }) => name),
    issues: (await service.manageIssues(path)).total,
    queries: (await service.getQueries(path)).total,
  });
  expect(await stored(at)).toEqual(ALL);
  return { parent, root, service, stored, elsewhere: join(tempFolder(), "elsewhere") };
}

const copy = (from: string, to: string) => cpSync(from, to, { recursive: true, preserveTimestamps: true });

test.for(["repository", "folder"])("they follow a %s that is renamed, and not its old path", async (kind) => {
  const { parent, root, stored } = await used(kind);
  renameSync(root, parent.at("repo2"));
  create(root, kind, "b.ts");
  expect([await stored(root), await stored(parent.at("repo2"))]).toEqual([NONE, ALL]);
  renameSync(root, parent.at("other"));
  renameSync(parent.at("repo2"), root);
  expect([await stored(root), await stored(parent.at("other"))]).toEqual([ALL, NONE]);
});

test("they follow a move to another disk, which copies and deletes, for a folder inside too", async () => {
  const { root, stored, elsewhere } = await used("repository", "sub");
  copy(root, elsewhere);
  rmSync(root, { recursive: true });
  expect([await stored(elsewhere), await stored(join(elsewhere, "sub"))]).toEqual([NONE, ALL]);
});

test("a copy, a second clone and a worktree get none, even when the original has just been renamed", async () => {
  const { parent, root, stored } = await used("clone");
  for (const name of ["copy", "late copy"]) copy(root, parent.at(name));
  parent.git("clone", "-q", root, "second");
  workspaceAt(root).git("worktree", "add", "-q", parent.at("tree"));
  expect(await stored(parent.at("copy"))).toEqual(NONE);
  renameSync(root, parent.at("repo2"));
  create(root, "clone");
  for (const name of ["late copy", "second", "tree", "repo"])
    expect(await stored(parent.at(name))).toEqual(NONE);
  expect(await stored(parent.at("repo2"))).toEqual(ALL);
});

test("they follow a renamed repository although a copy of it now has its old path", async () => {
  const { parent, root, stored } = await used("clone");
  renameSync(root, parent.at("repo2"));
  copy(parent.at("repo2"), root);
  expect(await stored(root)).toEqual(NONE);
  expect(await stored(parent.at("repo2"))).toEqual(ALL);
});

test.for(["repository", "clone"])(
  "another %s in a deleted one's place gets none, and a restore all",
  async (kind) => {
    const { root, stored, elsewhere } = await used(kind);
    copy(root, elsewhere);
    rmSync(root, { recursive: true });
    create(root, kind, "b.ts");
    expect(await stored(root)).toEqual(NONE);
    rmSync(root, { recursive: true });
    copy(elsewhere, root);
    expect(await stored(root)).toEqual(ALL);
  },
);

test("a repository that is deleted and cloned again keeps them, though it was seen while empty", async () => {
  const { root, stored } = await used("clone");
  rmSync(root, { recursive: true });
  mkdirSync(root);
  expect(await stored(root)).toEqual(NONE);
  create(root, "repository", "b.ts").git("remote", "add", "origin", "https://example.com/acme/a.ts");
  expect(await stored(root)).toEqual(ALL);
});

test("a folder keeps them when it becomes a repository, and when its history is made anew", async () => {
  const { root, stored } = await used("folder");
  expect(await stored(create(root, "clone").root)).toEqual(ALL);
  rmSync(join(root, ".git"), { recursive: true });
  expect(await stored(create(root, "repository", "b.ts").root)).toEqual(ALL);
});

test("a copy that was taken for a lost original gives them back, and keeps its own", async () => {
  const { parent, root, service, stored, elsewhere } = await used();
  copy(root, parent.at("copy"));
  renameSync(root, elsewhere);
  await service.saveSelection(parent.at("copy"), { name: "theirs", choices: CHOICES });
  expect(await stored(elsewhere)).toEqual({ ...ALL, selections: ["mine", "theirs"] });
  expect(await stored(parent.at("copy"))).toEqual({ ...NONE, selections: ["theirs"] });
});

test.for(["repository", "folder"])("a new %s at the old path has no consent to send code", async (kind) => {
  const [server, service, root] = [
    await useRemote(),
    newService({ watch: false }),
    join(tempFolder(), "repo"),
  ];
  await service.index(create(root, kind).root);
  renameSync(root, join(tempFolder(), "moved"));
  create(root, kind, "b.ts").write({ "b.ts": "export const confidential = 1;\n" });
  await service.search(root, { query: "anything" });
  await service.close();
  expect(JSON.stringify(server.received)).not.toContain("confidential");
});
