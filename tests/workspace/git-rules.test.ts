import { existsSync, mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import {
  folder,
  listed,
  newService,
  packOf,
  repository,
  stubs,
  tempFolder,
  workspaceAt,
} from "../support/workspace.js";

const sources = async (root, request?) =>
  (await listed(root, request)).filter((path) => !/(^|\/)\./.test(path));

test("the file set is git's, on generated repositories", async () => {
  const service = newService();
  // On most other disks, `A` is the folder `a`.
  const capital = process.platform === "linux" ? "A" : "C";
  const folders = fc.array(fc.constantFrom("a", "b", "gen", "x y", capital), { maxLength: 3 });
  const name = fc.constantFrom("m.ts", "n.log", "gen.txt", "#h", "!i", "é.md", "[k].js", "out");
  const part = fc.constantFrom(
    "a",
    "b",
    "gen",
    "x y",
    "*",
    "**",
    "*.log",
    "m.*",
    "?",
    "[ab]",
    "[!a]",
    "gen*",
    "out",
    "\\#h",
    "\\!i",
    "é.md",
  );
  const line = fc
    .tuple(
      fc.constantFrom("", "", "!"),
      fc.constantFrom("", "", "/"),
      fc.array(part, { minLength: 1, maxLength: 3 }),
      fc.constantFrom("", "", "/", "  "),
    )
    .map(([negation, anchor, parts, end]) => negation + anchor + parts.join("/") + end);
  const rules = fc.array(line, { maxLength: 5 }).map((lines) => lines.join("\n"));
  const layout = fc.record({
    files: fc.array(fc.tuple(folders, name, fc.nat(5)), { minLength: 15, maxLength: 30 }),
    ignores: fc.array(fc.tuple(fc.constantFrom("", "", "a/", "gen/", "a/b/"), rules), {
      minLength: 1,
      maxLength: 3,
    }),
    exclude: rules,
  });
  const property = fc.asyncProperty(layout, async ({ files, ignores, exclude }) => {
    const entries = files.map(([parts, file, dice]) => ({
      path: [...parts, file].join("/"),
      isTracked: dice === 3,
    }));
    const repo = repository(stubs(...entries.map(({ path }) => path)));
    const tracked = entries.filter(({ isTracked }) => isTracked).map(({ path }) => path);
    if (tracked.length > 0) repo.git("--literal-pathspecs", "add", "--", ...tracked);
    repo.write({
      ".git/info/exclude": exclude,
      ...Object.fromEntries(ignores.map(([at, text]) => [`${at}.gitignore`, text])),
    });
    const expected = repo.git("ls-files", "-co", "--exclude-standard", "-z").split("\0").slice(0, -1).sort();
    expect(await listed(repo.root, {}, service)).toEqual(expected);
  });
  await fc.assert(property, { seed: 20, numRuns: 80 });
});

test("each rule is relative to its own file, also when the root is a subfolder", async () => {
  const repo = repository({
    ".aiignore": "*.dump",
    "svc/.gitignore": "/gen/",
    ...stubs("svc/gen/a.ts", "gen/b.ts", "svc/x.dump", "svc/c.ts"),
  });
  expect(await sources(repo.root)).toEqual(["gen/b.ts", "svc/c.ts"]);
  expect(await sources(repo.at("svc"))).toEqual(["c.ts"]);
});

test("a folder without git obeys .gitignore, and no other tool's file", async () => {
  const files = stubs("mods/ours/a.ts", "mods/other/b.ts", "out/c.ts", "src/out/d.ts", "node_modules/p/i.js");
  const { root } = folder({ ".gitignore": "/mods/*\n!/mods/ours/\n/out/", ".dockerignore": "*", ...files });
  expect(await sources(root)).toEqual(["mods/ours/a.ts", "src/out/d.ts"]);
});

test.each([
  ["UTF-8 with a mark and CRLF", Buffer.from("\ufefftmp/\r\n")],
  ["lines that end in CR", Buffer.from("# Output\rtmp/\r")],
  ["UTF-16", Buffer.from("\ufefftmp/\r\n", "utf16le")],
])("an ignore file saved as %s works", async (_name, bytes) => {
  expect(await sources(repository({ ".gitignore": bytes, ...stubs("tmp/a.ts", "src/b.ts") }).root)).toEqual([
    "src/b.ts",
  ]);
});

test("a line that PowerShell added in UTF-16 is reported, and the other lines hold", async () => {
  const added = Buffer.from("b\r\n", "utf16le");
  const bytes = Buffer.concat([Buffer.from(".gitignore\ntmp/\n"), added]);
  expect(
    await newService().getFileMap(folder({ ".gitignore": bytes, ...stubs("tmp/a", "b") }).root),
  ).toMatchObject({
    totalFiles: 1,
    warnings: [expect.stringMatching(/^\.gitignore:3 cannot be read \(it has a NUL byte/)],
  });
});

test("the user's own excludes may be a link named .gitignore, and a folder's may not", async () => {
  const home = folder({ "dotfiles/ignore": "*.bak", "dotfiles/other": "*.ts" });
  const repo = repository(stubs("a.ts", "b.bak", "c.log"));
  symlinkSync(home.at("dotfiles/ignore"), home.at(".gitignore"));
  symlinkSync(home.at("dotfiles/other"), repo.at(".gitignore"));
  repo.git("config", "core.excludesFile", home.at(".gitignore"));
  const service = newService();
  expect(await listed(repo.root, {}, service)).toEqual(["a.ts", "c.log"]);
  home.write({ "dotfiles/ignore": "*.log" });
  expect(await listed(repo.root, {}, service)).toEqual(["a.ts", "b.bak"]);
});

test("where git ignores case, so do the rules, and a file stays tracked in another case", async () => {
  const repo = repository().commit(stubs("out/Kept.ts"));
  repo.git("config", "core.ignoreCase", "true");
  repo.write({ ".gitignore": "OUT/", ".aiignore": "Vault/", ...stubs("out/new.ts", "vault/a.ts") });
  renameSync(repo.at("out/Kept.ts"), repo.at("out/kept.ts"));
  expect(await sources(repo.root)).toEqual(["out/kept.ts"]);
});

test("a tracked file is still tracked and unchanged when the disk spells its accent apart", async () => {
  const [composed, apart] = ["NFC", "NFD"].map((form) => "out/é.ts".normalize(form));
  const repo = repository().commit(stubs(composed)).write({ ".git/info/exclude": "out/" });
  renameSync(repo.at(composed), repo.at(apart));
  const { selectedFiles, metadata } = await packOf(repo, { files: ["out"] });
  expect(selectedFiles.map(({ path }) => path)).toEqual([apart]);
  expect(metadata.workingSet.gitChanges).toEqual([]);
});

test("a linked worktree obeys the common info/exclude and the global excludes", async () => {
  const repo = repository().commit().write({ ".git/info/exclude": "*.tmp\n!keep.tmp" });
  repo.git("config", "core.excludesFile", folder({ global: "*.bak" }).at("global"));
  const linked = workspaceAt(join(tempFolder(), "linked"));
  repo.git("worktree", "add", "-q", linked.root);
  expect(await listed(linked.write(stubs("d/a.tmp", "keep.tmp", "b.bak")).root)).toEqual(["keep.tmp"]);
});

test("submodules and nested clones follow their own git rules and the outer .aiignore", async () => {
  const library = repository().commit({ ".gitignore": "*.o", ...stubs("lib.ts") });
  const repo = repository({ ".gitignore": "*.gen" });
  for (const name of ["one", "three"]) repo.git("submodule", "add", "-q", library.root, `libs/${name}`);
  repo.commit().git("submodule", "deinit", "-q", "libs/three");
  repo.git("clone", "-q", library.root, "libs/two");
  repo.write(stubs("libs/one/a.o", "libs/two/a.o", "libs/two/a.gen"));

  expect(await sources(repo.root)).toEqual(["libs/one/lib.ts", "libs/two/a.gen", "libs/two/lib.ts"]);
  expect(await sources(repo.root, { ref: "HEAD" })).toEqual(["libs/one/lib.ts"]);
  for (const ref of [undefined, "HEAD"]) {
    const { skipped } = await newService().getFileMap(repo.root, { ref });
    expect(skipped).toEqual([{ path: "libs/three", reason: "submodule not checked out" }]);
  }
  expect(await sources(repo.write({ ".aiignore": "libs/one/\n*.gen" }).root)).toEqual(["libs/two/lib.ts"]);
});

test("a root that git ignores is read as a project of its own", async () => {
  const repo = repository({
    ".gitignore": "*",
    "project/.gitignore": "*.log",
    ...stubs("project/a.ts", "project/b.log"),
  });
  expect(await sources(repo.at("project"))).toEqual(["a.ts"]);
});

test("without git on PATH the ignore files still apply, with a warning", async () => {
  const { root } = repository({ ".gitignore": "*.log", ...stubs("a.ts", "b.log") });
  vi.stubEnv("PATH", tempFolder());
  const { selectedFiles, metadata } = await newService()
    .generateContext(root)
    .finally(() => vi.unstubAllEnvs());
  expect(selectedFiles.map(({ path }) => path).sort()).toEqual([".gitignore", "a.ts"]);
  expect(metadata.warnings).toEqual([expect.stringContaining("not on PATH")]);
});

test("no program that the repository's config names is run", async () => {
  const repo = repository()
    .commit({ ".gitattributes": "* filter=f diff=f", ...stubs("a.ts") })
    .write({ "a.ts": "edited" });
  const marker = join(tempFolder(), "ran");
  const command = `touch '${marker.replaceAll("\\", "/")}'; cat`;
  for (const key of [
    "core.fsmonitor",
    "core.pager",
    "filter.f.clean",
    "filter.f.smudge",
    "diff.f.textconv",
    "diff.external",
  ]) {
    repo.git("config", key, command);
  }
  const service = newService();
  await service.generateContext(repo.root, { task: "edited" });
  await service.generateContext(repo.root, { ref: "HEAD" });
  await service.getChanges(repo.root, { from: "HEAD" });
  expect(existsSync(marker)).toBe(false);
  // Plain git does run it, so the check above can fail.
  repo.git("ls-files", "-m");
  expect(existsSync(marker)).toBe(true);
});

test("a broken .git is reported, and the folder is still read", async () => {
  const workspace = folder(stubs("a.ts"));
  mkdirSync(workspace.at(".git"));
  const { totalFiles, warnings } = await newService().getFileMap(workspace.root);
  expect(totalFiles).toBe(1);
  expect(warnings).toEqual([expect.stringContaining("plain folder")]);
});
