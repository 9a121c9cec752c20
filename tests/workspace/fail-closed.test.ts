import { appendFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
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

const sources = async (root, request?, service?) =>
  (await listed(root, request, service)).filter((path) => !/(^|\/)\./.test(path));
const slashed = (path: string) => path.replaceAll("\\", "/");

afterEach(() => void vi.unstubAllEnvs());

describe("a file that git encrypts", () => {
  test.each([
    ["git-crypt", { ".gitattributes": "vault/** filter=git-crypt diff=git-crypt" }],
    ["a named key", { ".gitattributes": "keys.yml filter=git-crypt-prod" }],
    ["transcrypt, in a nested file", { "vault/.gitattributes": "*.yml filter=crypt merge=crypt" }],
    [
      "a macro",
      { ".gitattributes": "[attr]hush filter=git-agecrypt", "vault/.gitattributes": "keys.* hush" },
    ],
    ["a quoted pattern", { ".gitattributes": '"vault/\\153eys.yml" filter=sops' }],
    ["info/attributes", { ".git/info/attributes": "*.yml filter=strongbox", ".gitattributes": "* -filter" }],
  ])("by %s is left out, now and at a revision", async (_name, attributes) => {
    const repo = repository().commit(stubs("a.ts", "vault/keys.yml")).write(attributes);
    expect(await sources(repo.root)).toEqual(["a.ts"]);
    expect(await sources(repo.root, { ref: "HEAD" })).toEqual(["a.ts"]);
  });

  test("is in no review, and only the user brings it back", async () => {
    const repo = repository()
      .commit({ ".gitattributes": "*.yml filter=git-crypt", ".aiignore": "!keys.yml", "keys.yml": "a: 1\n" })
      .write({ "keys.yml": "a: plaintext\n" });
    const service = newService();
    expect((await service.buildReview(repo.root)).text).not.toContain("plaintext");
    expect((await service.explainPath(repo.root, { path: "keys.yml" })).reason).toBe(
      "sensitive, since git encrypts it by .gitattributes:1 (*.yml)",
    );
    expect(await sources(repo.root, { useGitignore: false })).toEqual([]);
    expect(await sources(repo.root, { unignore: ["keys.yml"] })).toEqual(["keys.yml"]);
  });

  test("is told from one under another filter, as git tells it", async () => {
    const lines = [
      "v/** filter=git-crypt",
      "v/open.md !filter",
      "v/big.txt filter=lfs",
      "*.ts filter=typescript",
    ];
    const repo = repository({
      ".gitattributes": [...lines, "docs filter=crypt", "image.txt filter=image-storage"].join("\n"),
      ...stubs("a.ts", "docs/b.md", "image.txt", "v/big.txt", "v/key.txt", "v/open.md"),
    });
    expect(await sources(repo.root)).toEqual(["a.ts", "docs/b.md", "image.txt", "v/big.txt", "v/open.md"]);
  });
});

describe("git's own data", () => {
  test("is refused as a workspace, by any name", async () => {
    const [repo, outside] = [repository().commit(stubs("a.ts")), folder()];
    repo.git("clone", "-q", "--bare", repo.root, outside.at("mirror"));
    symlinkSync(repo.at(".git"), outside.at("link"), "junction");
    const service = newService();
    for (const root of [repo.at(".git"), repo.at(".git/refs"), outside.at("mirror"), outside.at("link")])
      await expect(service.generateContext(root)).rejects.toMatchObject({ code: "workspace_not_allowed" });
    workspaceAt(outside.at("mirror")).git("worktree", "add", "-q", "checkout");
    expect(await listed(outside.at("mirror/checkout"))).toEqual(["a.ts"]);
  });

  test("is left out where a bare repository lies in the workspace", async () => {
    const repo = repository().commit({ ".aiignore": "!backup/config", ...stubs("a.ts") });
    repo.git("init", "-q", "--bare", "backup");
    expect(await sources(repo.root)).toEqual(["a.ts"]);
    expect((await newService().buildReview(repo.root)).text).not.toContain("bare = true");
  });
});

describe("a mistyped line of .aiignore", () => {
  const FILES = stubs("a.ts", "app/[id]/notes.md", "app/page.ts");
  test.each([
    "./app/[id]/",
    "notes.md # for the team only",
    "notes.md // private",
    " notes.md",
    "\tnotes.md\t",
    '"notes.md"',
    "'app/[id]/' # quoted",
    "- notes.md",
    "other.md, notes.md,",
    "*.{md,txt}",
    "app\\[id]\\notes.md",
    ".\\app\\*\\*.md",
    "app//[id]/",
    "ROOT/app/[id]/",
    "ROOT/**/*.md",
    "/Users/ada/work/shop/app/[id]/notes.md",
    "C:\\src\\shop\\app\\[id]",
  ])("hides what it means: %s", async (line) => {
    const workspace = folder(FILES);
    workspace.write({ ".aiignore": line.replace("ROOT", workspace.root) });
    expect(await sources(workspace.root)).toEqual(["a.ts", "app/page.ts"]);
  });

  test.each(["  # a.ts", " !a.ts", "./page.ts", "/app/a.ts", "/home/ada/shop/*", "a.ts.bak # a.ts"])(
    "hides nothing else: %s",
    async (line) => {
      expect(await sources(folder({ ...FILES, ".aiignore": line }).root)).toEqual(Object.keys(FILES));
    },
  );

  test("brings nothing back, and gives way to a later ! line", async () => {
    const workspace = folder({ ...FILES, ".aiignore": "./app/\n!./app/[id]/notes.md\n!app/page.ts" });
    expect(await sources(workspace.root)).toEqual(["a.ts", "app/page.ts"]);
  });
});

describe.each([
  ["is not on PATH", () => vi.stubEnv("PATH", tempFolder())],
  ["refuses the folder as another user's", () => vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")],
])("when git %s", (_name, breakGit) => {
  test("info/exclude, the global ignore file and the encrypting filters hold", async () => {
    const home = folder({ "git/ignore": "b.txt" });
    const repo = repository({ ".git/info/exclude": "a.txt", ".git/info/attributes": "c.txt filter=crypt" });
    repo.write({ ".aiignore": "!a.txt", ...stubs("a.txt", "b.txt", "c.txt", "d.txt") });
    vi.stubEnv("XDG_CONFIG_HOME", home.root);
    breakGit();
    expect(await sources(repo.root)).toEqual(["d.txt"]);
  });

  test("a linked worktree obeys the file that an included setting names", async () => {
    const home = folder({
      config: '[user]\n\tname = "A [core]" ; note\n[includeIf "gitdir:**"]\n\tpath = more/work\n',
      "more/work": '[Core] excludesFile = "~/my ignore" # note\r\n',
      "my ignore": "b.txt",
    });
    const repo = repository().commit().write({ ".git/info/exclude": "a.txt" });
    const linked = workspaceAt(join(tempFolder(), "linked"));
    repo.git("worktree", "add", "-q", linked.root);
    linked.write(stubs("a.txt", "b.txt", "c.txt"));
    vi.stubEnv("HOME", home.root).stubEnv("GIT_CONFIG_GLOBAL", home.at("config"));
    breakGit();
    const service = newService({ watch: true });
    expect(await sources(linked.root, {}, service)).toEqual(["c.txt"]);
    home.write({ other: "c.txt" });
    appendFileSync(home.at("more/work"), `excludesfile = ${slashed(home.at("other"))}\n`);
    expect(await sources(linked.root, {}, service)).not.toContain("c.txt");
  });
});

test("a .gitignore that cannot be read hides the untracked files of its folder", async () => {
  const repo = repository().commit(stubs("data/kept.ts"));
  repo.write({ "data/.gitignore": "#".repeat(11 * 1024 * 1024), ...stubs("a.ts", "data/rows.csv") });
  expect(await sources(repo.root)).toEqual(["a.ts", "data/kept.ts"]);
});

test("an .aiignore that is a broken link hides its folder", async () => {
  const workspace = folder(stubs("a.ts", "data/rows.csv"));
  symlinkSync("../shared/rules", workspace.at("data/.aiignore"));
  expect(await sources(workspace.root)).toEqual(["a.ts"]);
  expect(await sources(workspace.at("data"))).toEqual([]);
});

test.each([
  ["KOI8-R", Buffer.from("d3c5cbd2c5d42f0a", "hex"), "секрет"],
  ["Shift JIS", Buffer.from("955c2f0a", "hex"), "表"],
  ["Latin-1", Buffer.from("résumé/\n", "latin1"), "résumé"],
  [
    "UTF-8, beside a stray byte",
    Buffer.concat([Buffer.from("секрет/\n# "), Buffer.from([0xe9, 10])]),
    "секрет",
  ],
])("a rule in %s holds, whatever its encoding is taken for", async (_name, rules, name) => {
  const workspace = folder({ ".aiignore": rules, ...stubs(`${name}/a.ts`, "rest/b.ts") });
  expect(await sources(workspace.root)).toEqual(["rest/b.ts"]);
});

test("a sensitive file is known also when its folder is the root", async () => {
  expect(await listed(folder(stubs(".docker/config.json", ".docker/a.ts")).at(".docker"))).toEqual(["a.ts"]);
});

describe("a saved pack", () => {
  async function withSavedPack(format: string, encode = (text: string) => Buffer.from(text)) {
    const repo = repository().commit({
      "a.ts": "export const a = 1;\n",
      "rows.ts": "export const ledger = 2;\n",
    });
    return repo.write({
      "out/saved.txt": encode((await packOf(repo, { format })).text),
      ".aiignore": "rows.ts",
    });
  }

  test("is not a manual that shows one in a code fence", async () => {
    const repo = await withSavedPack("xml", (text) => Buffer.from(`# Manual\n\n\`\`\`xml\n${text}\`\`\`\n`));
    expect((await packOf(repo, { files: ["out"] })).text).toContain("# Manual");
  });

  test.each([
    ["xml", undefined],
    ["plain", (text: string) => Buffer.from(`Look at this:\n\n${text}`)],
    ["markdown", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ])("in %s gives back nothing that is hidden since, unless it is named", async (format, encode) => {
    const [{ root }, home] = [await withSavedPack(format, encode), tempFolder()];
    const first = newService({ home });
    for (const request of [{}, { files: ["out", "a.ts"] }, { patterns: ["*.txt"] }, { task: "export const" }])
      expect((await first.generateContext(root, request)).text).not.toContain("ledger");
    await first.close();

    const service = newService({ home });
    for (const files of [["out/saved.txt"], ["./out/saved.txt:1-"]]) {
      const { text, metadata } = await service.generateContext(root, { files, task: "ledger" });
      expect(text).toContain("ledger = 2");
      expect(metadata.skipped).toEqual([]);
    }
    expect(await service.grep(root, { pattern: "ledger" })).toMatchObject({
      files: [],
      skipped: [{ path: "out/saved.txt", reason: "a saved pack, shown only when named" }],
    });
  });

  test("is in no review, and in no pack of a commit", async () => {
    const [repo, service] = [await withSavedPack("plain"), newService()];
    expect((await service.buildReview(repo.root)).text).not.toContain("ledger");
    expect((await service.generateContext(repo.commit().root, { ref: "HEAD" })).text).not.toContain("ledger");
  });
});

describe("an outer .aiignore", () => {
  const library = () => repository().commit(stubs("lib.ts", "src/b.ts", "src/rows.csv", "src/keys/k.ts"));

  test("holds inside a submodule", async () => {
    const repo = repository({ ".aiignore": "*.csv\nlibs/one/src/keys/" });
    repo.git("submodule", "add", "-q", library().root, "libs/one");
    expect(await sources(repo.at("libs/one"))).toEqual(["lib.ts", "src/b.ts"]);
    expect(await sources(repo.at("libs/one/src"), { ref: "HEAD" })).toEqual(["b.ts"]);
  });

  test("holds inside a clone that the outer repository ignores, from the moment that it is written", async () => {
    const [repo, service] = [repository({ ".gitignore": "libs/\n*.ts" }), newService({ watch: true })];
    repo.git("clone", "-q", library().root, "libs/one");
    repo.write({
      "libs/one/.git/info/exclude": "*.tmp",
      ...stubs("libs/one/src/c.tmp", "libs/one/src/d.ts"),
    });
    expect(await sources(repo.at("libs/one/src"), {}, service)).toContain("rows.csv");
    repo.write({ ".aiignore": "*.csv" });
    expect(await sources(repo.at("libs/one/src"), {}, service)).toEqual(["b.ts", "d.ts", "keys/k.ts"]);
  });

  test("does not hide a worktree that lies in the main one", async () => {
    const repo = repository().commit({ ".aiignore": "trees/\n*.csv", ...stubs("a.ts", "b.csv") });
    repo.git("worktree", "add", "-q", "trees/next");
    expect(await sources(repo.at("trees/next"))).toEqual(["a.ts"]);
  });
});

test("a clone's settings turn off its own rules, and not the user's", async () => {
  const repo = repository().commit({
    ".ai/context.yaml": "selection:\n  useGitignore: false\n  useAiIgnore: false",
    ".gitignore": "a.txt",
    ".aiignore": "b.txt",
  });
  const outer = folder({ ".aiignore": "d.txt" });
  repo.git("clone", "-q", repo.root, outer.at("clone"));
  const clone = workspaceAt(outer.at("clone"));
  clone.write({ ".git/info/exclude": "c.txt", ...stubs("a.txt", "b.txt", "c.txt", "d.txt") });
  clone.write({ "mine/.aiignore": "e.txt", ...stubs("mine/e.txt") });
  expect(await sources(clone.root)).toEqual(["a.txt", "b.txt"]);
  expect(await sources(clone.root, { useGitignore: false, useAiIgnore: false })).toHaveLength(5);
});

test("a root that git ignores still obeys the global ignore file", async () => {
  const repo = repository({ ".git/info/exclude": "*", ...stubs("project/a.ts", "project/b.notes") });
  repo.git("config", "core.excludesFile", folder({ global: "*.notes" }).at("global"));
  expect(await sources(repo.at("project"))).toEqual(["a.ts"]);
});

describe("a ! line", () => {
  test.each(["!notes.txt\n!mine/", "!**/*.txt", "!mine/**\n!/notes.txt", "!mine/deep/"])(
    "never undoes the user's own rules: %j",
    async (lines) => {
      const repo = repository().commit({ ".aiignore": lines, ...stubs("mine/tracked.txt") });
      repo.git("config", "core.excludesFile", folder({ global: "mine/" }).at("global"));
      repo.write({ ".gitignore": "notes.txt", ".git/info/exclude": "notes.txt" });
      repo.write(stubs("notes.txt", "mine/a.txt", "mine/deep/b.txt"));
      expect(await sources(repo.root)).toEqual(["mine/tracked.txt"]);
    },
  );

  test("has each untracked file that it brings back named", async () => {
    const repo = repository().commit(stubs("sdk/tracked.ts"));
    repo.write({ ".gitignore": "notes.txt\nsdk/", ".aiignore": "!notes.txt\n!sdk/\n!new.ts" });
    repo.write(stubs("notes.txt", "sdk/deep/api.ts", "new.ts"));
    const warnings = ["A ! line in .aiignore brings back what git ignores: notes.txt, sdk/deep/api.ts."];
    expect((await packOf(repo)).metadata.warnings).toEqual(warnings);
    expect((await packOf(repo, { unignore: ["other"] })).metadata.warnings).toEqual(warnings);
  });
});
