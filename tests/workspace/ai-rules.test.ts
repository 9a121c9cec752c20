import { expect, test } from "vitest";
import { folder, listed, newService, packOf, repository, stubs } from "../support/workspace.js";

const TREE = [
  "a.ts",
  "a.md",
  "sdk/api.ts",
  "sdk/x.log",
  "sdk/deep/b.ts",
  "src/c.ts",
  "src/private/d.ts",
  "node_modules/p/i.ts",
  "yarn.lock",
];
const USUAL = ["a.md", "a.ts", "src/c.ts", "src/private/d.ts"];

test.each([
  ["nothing", "", USUAL],
  ["a file in a folder that git ignores", "!sdk/api.ts", [...USUAL, "sdk/api.ts"]],
  ["a folder that git ignores, under git's other rules", "!sdk/", [...USUAL, "sdk/api.ts", "sdk/deep/b.ts"]],
  ["all of a folder that git ignores", "!sdk/**", [...USUAL, "sdk/api.ts", "sdk/deep/b.ts", "sdk/x.log"]],
  [
    "a file in a folder that it excludes itself",
    "src/\n!src/private/d.ts",
    ["a.md", "a.ts", "src/private/d.ts"],
  ],
  ["built-in defaults", "!yarn.lock\n!node_modules/p/", [...USUAL, "node_modules/p/i.ts", "yarn.lock"]],
  ["nothing inside an excluded folder by a bare name", "private/\n!*.ts", ["a.md", "a.ts", "src/c.ts"]],
  ["no dependencies through an allow-list", "*\n!*/\n!*.ts", ["a.ts", "src/c.ts", "src/private/d.ts"]],
  ["nothing that a later line excludes", "/*\n!src/**\nsrc/private/", ["src/c.ts"]],
])(".aiignore brings back %s", async (_name, rules, expected) => {
  const repo = repository({ ".gitignore": "sdk/\n*.log", ".aiignore": rules, ...stubs(...TREE) });
  expect((await listed(repo.root)).filter((path) => !path.startsWith("."))).toEqual(expected.toSorted());
});

test("an excluded folder cannot bring itself back", async () => {
  const workspace = folder({
    ".aiignore": "!**/keep.ts",
    "node_modules/p/.aiignore": "!/i.js",
    ...stubs("node_modules/p/i.js"),
  });
  expect(await listed(workspace.root)).toEqual([".aiignore"]);
});

test("folders named like build output, and code about secrets, are in", async () => {
  const paths = ["auth/tokenStore.ts", "secrets/rotate.go", "src/build/plan.ts", "vendor/v.go"];
  expect(await listed(repository().commit(stubs(...paths)).root)).toEqual(paths);
});

test("only the user brings back an untracked dotenv file or key", async () => {
  const repo = repository().commit(stubs(".env.test", ".env.example")).write(stubs(".env", "deploy/id_rsa"));
  expect(await listed(repo.root)).toEqual([".env.example"]);
  repo.write({
    ".aiignore": "!.env*\n!deploy/id_rsa\n!.git/config",
    ".ai/context.yaml": "selection:\n  unignore: .env",
  });
  expect(await listed(repo.root)).toEqual([".ai/context.yaml", ".aiignore", ".env.example", ".env.test"]);
  expect(await listed(repo.root, { unignore: [".env"] })).toContain(".env");
  const settingsFile = folder({ "own.yaml": "selection:\n  unignore: deploy/id_rsa" }).at("own.yaml");
  expect(await listed(repo.root, {}, newService({ settingsFile }))).toContain("deploy/id_rsa");
});

test("either kind of rule can be turned off", async () => {
  const { root } = repository({ ".gitignore": "a.ts", ".aiignore": "b.ts", ...stubs("a.ts", "b.ts") });
  expect(await listed(root, { useGitignore: false })).toEqual([".aiignore", ".gitignore", "a.ts"]);
  expect(await listed(root, { useAiIgnore: false })).toEqual([".aiignore", ".gitignore", "b.ts"]);
});

test("an .aiignore that cannot be read protects its whole folder", async () => {
  const workspace = folder({ "data/.aiignore": Buffer.from([1, 0, 0, 2, 3]), ...stubs("a.ts", "data/b.ts") });
  const { totalFiles, warnings } = await newService().getFileMap(workspace.root);
  expect(totalFiles).toBe(1);
  expect(warnings).toEqual([expect.stringContaining("data/.aiignore:1 cannot be read")]);
});

test("our own storage is left out when it lies in the workspace", async () => {
  const workspace = folder(stubs("a.ts"));
  const { totalFiles, skipped } = await newService({ home: workspace.at("cache") }).getFileMap(
    workspace.root,
  );
  expect({ totalFiles, skipped }).toEqual({ totalFiles: 1, skipped: [] });
});

test("an explanation names the deciding rule", async () => {
  const repo = repository({
    "svc/.gitignore": "# output\ngen/",
    ".aiignore": "!svc/gen/keep.ts",
    ".ai/context.yaml": "selection:\n  exclude: '*.snap'",
    "logo.png": Buffer.from([137, 0, 0, 0, 1]),
    ...stubs("svc/gen/a.ts", "svc/gen/keep.ts", "a.snap", "a.ts", "yarn.lock", ".env"),
  });
  const service = newService();
  const expected = {
    "svc/gen/a.ts": "ignored by svc/.gitignore:2 (gen/)",
    "svc/gen/keep.ts": "included by .aiignore:1 (!svc/gen/keep.ts)",
    "yarn.lock": "ignored by the built-in defaults (yarn.lock)",
    ".env": "ignored by the built-in list of sensitive files (.env)",
    "a.snap": "included only when named, because of the setting selection.exclude",
    "a.ts": "included: no rule excludes it",
    "logo.png": "skipped: binary",
    "b.ts": "does not exist",
  };
  for (const [path, reason] of Object.entries(expected)) {
    expect(await service.explainPath(repo.root, { path })).toMatchObject({ path, reason });
  }
});

test("without git, a parent folder's .aiignore holds too", async () => {
  expect(
    await listed(folder({ ".aiignore": "*.dump", ...stubs("svc/a.ts", "svc/x.dump") }).at("svc")),
  ).toEqual(["a.ts"]);
});

test("a clone in an ignored folder gives only what is brought back", async () => {
  const repo = repository({ ".gitignore": "libs/", ".aiignore": "!libs/one/a.ts" });
  repo.git("clone", "-q", repository().commit(stubs("a.ts", "b.ts")).root, "libs/one");
  expect(await listed(repo.root)).toEqual([".aiignore", ".gitignore", "libs/one/a.ts"]);
});

test("a workspace whose settings turn rules off says so", async () => {
  const { warnings } = await newService().getFileMap(
    folder({ ".ai/context.yaml": "selection:\n  useAiIgnore: false" }).root,
  );
  expect(warnings).toEqual([expect.stringContaining("turns selection.useAiIgnore off")]);
});

test.each([
  ["private\\notes.md", "only / divides folders, and \\ does not"],
  ["private\\", "it ends in a backslash"],
  ["private[0-9", "its [ is never closed"],
])("the .aiignore line %s gets a warning, and the other lines hold", async (line, cause) => {
  const workspace = folder({
    ".aiignore": `.*\n${line}\nb.ts`,
    ".gitignore": line,
    ...stubs("a.ts", "b.ts"),
  });
  expect(await newService().getFileMap(workspace.root)).toMatchObject({
    totalFiles: 1,
    warnings: [`.aiignore:2 may not match what it is meant to: ${cause}.`],
  });
});

test("an accent matches whether it is composed or not", async () => {
  const [composed, apart] = ["NFC", "NFD"].map((form) => (text) => text.normalize(form));
  const workspace = folder({
    ".aiignore": `${composed("résumé/")}\n${apart("/café.md")}`,
    ...stubs(apart("résumé/a.md"), composed("café.md")),
  });
  expect(await listed(workspace.root)).toEqual([".aiignore"]);
});

test("a workspace that the rules leave empty says so", async () => {
  const { metadata } = await packOf(folder({ ".aiignore": "*", ...stubs("a.ts") }));
  expect(metadata.warnings).toEqual([expect.stringContaining("tree --why")]);
});

test("one workspace's rules do not reach the next", async () => {
  const [first, second] = [folder(stubs("data/rows.json")), folder(stubs("data/rows.json"))];
  const service = newService();
  expect(await listed(first.root, {}, service)).toEqual(["data/rows.json"]);
  first.write({ ".aiignore": "data/", "data/rows.json": "[]" });
  expect(await listed(first.root, {}, service)).toEqual([".aiignore"]);
  expect(await listed(second.root, {}, service)).toEqual(["data/rows.json"]);
});
