import { appendFileSync, mkdirSync, renameSync, symlinkSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { buildFixContext, buildReviewContext, openGit } from "../../src/builders.js";
import { listed, newService, packOf, repository, tempFolder, workspaceAt } from "../support/workspace.js";

const ROWS = Array.from({ length: 9 }, (_, at) => `export function HIDDEN${at}() {}\n`).join("");
const CODE = ROWS.replaceAll("HIDDEN", "pay");
const reviewOf = (repo, request = {}) => service.buildReview(repo.root, request);
const subjects = ({ details }) => details.commits.map(({ subject }) => subject);

// One service for a test's requests spares reading git again, and shows that nothing stale is remembered.
let service: ReturnType<typeof newService>;
beforeEach(() => {
  service = newService();
});

/** Fails if any way to read the change from `from` to the working tree, or the commit itself, shows the rows. */
async function expectHidden({ root }, from = "HEAD") {
  const replies = [
    await service.buildReview(root, { base: from }),
    await service.buildReview(root, { staged: true }),
    await service.buildReview(root, { commit: from }),
    await service.buildReview(root, { base: `${from}..HEAD` }),
    await service.getChanges(root, { from }),
    await service.generateContext(root, { ref: from }),
    await service.grep(root, { ref: from, pattern: "export" }),
    buildReviewContext(openGit(root), from),
  ];
  expect(replies.flatMap((reply, at) => (JSON.stringify(reply).includes("HIDDEN") ? at : []))).toEqual([]);
}

test.each([
  ["renamed", ["mv", "data", "fixtures"]],
  ["deleted", ["rm", "-rq", "data"]],
])("a folder's own rules hold after it is %s", async (_, args) => {
  const repo = repository().commit({ "data/.aiignore": "rows.*", "data/rows.ts": ROWS, "a.ts": "a\n" });
  repo.git(...args);
  await expectHidden(repo);
  await expectHidden(repo.commit(), "HEAD~1");
  expect(await listed(repo.root, { ref: "HEAD~1" }, service)).toEqual(["a.ts", "data/.aiignore"]);
  expect(await listed(repo.root, { ref: "HEAD~1", unignore: ["rows.ts"] }, service)).toContain(
    "data/rows.ts",
  );
  expect(await listed(repo.root, { ref: "HEAD~1", useAiIgnore: false }, service)).toContain("data/rows.ts");
});

test("a commit's rules hold in a sparse checkout, through a link, from above the workspace and in a submodule", async () => {
  const repo = repository({
    "data/.aiignore": "rows.ts",
    "data/rows.ts": ROWS,
    "app/x.ts": ROWS,
    "app/y.ts": "y",
    list: "x.ts",
  });
  symlinkSync("list", repo.at(".aiignore"));
  repo.git(
    "submodule",
    "add",
    "-q",
    repository().commit({ ".aiignore": "z.ts", "z.ts": ROWS }).root,
    "app/lib",
  );
  repo.commit().git("sparse-checkout", "set", "app");
  for (const file of [".aiignore", "app/lib/.aiignore"]) repo.remove(file);
  expect((await packOf(repo, { ref: "HEAD" })).text).not.toContain("HIDDEN");
  expect(await listed(repo.at("app"), { ref: "HEAD" })).toEqual(["lib/.aiignore", "y.ts"]);
});

test.each([
  [".aiignore", "private/customers.ts", false],
  [".aiignore", "private/other.ts", true],
  [".gitignore", "private/deep/other.txt", true],
  [".gitignore", ".env.customers", false],
])("a file that is moved out of sight shows no lines: %s, %s, edited: %s", async (rules, to, isEdited) => {
  const repo = repository().commit({ [rules]: "private/", "customers.ts": ROWS });
  mkdirSync(repo.at("private/deep"), { recursive: true });
  renameSync(repo.at("customers.ts"), repo.at(to));
  if (isEdited) appendFileSync(repo.at(to), "one more row\n");
  await expectHidden(repo);
  const watching = newService();
  await watching.watch(repo.root);
  expect((await watching.generateContext(repo.root, { ref: "HEAD" })).metadata.skipped).toEqual([
    { path: "customers.ts", reason: "since moved to an ignored path" },
  ]);
  expect((await reviewOf(repo)).text).toContain("D customers.ts (was moved to or from an ignored path)");
  if (isEdited) await expectHidden(repo.commit(), "HEAD~1");
});

test("both ends of a commit's move are hidden, even once the file is gone or another has its name", async () => {
  const repo = repository().commit({ ".aiignore": "private/", "a.ts": ROWS, "private/b.ts": "b\n" });
  const move = async (from, to, files = {}) => {
    repo.git("mv", from, to);
    repo.commit(files).remove(to);
    expect(JSON.stringify(await reviewOf(repo, { commit: "HEAD" }))).not.toContain("HIDDEN");
    repo.git("checkout", "--", ".");
  };
  await move("a.ts", "private/a.ts");
  await move("private/a.ts", "c.ts");
  await move("c.ts", "private/c.ts", { "c.ts": "a stub\n" });
});

test("a deletion that resembles no ignored file keeps its lines", async () => {
  const repo = repository().commit({
    ".gitignore": "out/",
    "a.ts": "export const gone = 1;\n",
    "out/a.ts": ROWS,
  });
  repo.write({ "node_modules/x/a.ts": "export const gone = 1;\n" }).remove("a.ts");
  expect((await reviewOf(repo)).text).toContain("-export const gone = 1;");
});

test.each([".aiignore", ".gitignore"])(
  "`git mv` to a folder in %s shows no lines, even once it is deleted",
  async (rules) => {
    const repo = repository().commit({ [rules]: "private/", "c.ts": ROWS });
    repo.git("checkout", "-qb", "work");
    mkdirSync(repo.at("private/build"), { recursive: true });
    repo.git("mv", "c.ts", "private/build/c.ts");
    const expectNoRows = async (...requests) => {
      for (const request of requests)
        expect((await service.buildReview(repo.root, request)).text).not.toContain("HIDDEN");
    };
    await expectNoRows({});
    repo.commit().git("rm", "-rq", "private");
    await expectNoRows({ base: "main" });
    repo.commit();
    await expectNoRows({ base: "main" }, { base: "main..work" });
    expect(JSON.stringify(await service.getChanges(repo.root, { from: "main" }))).not.toContain("HIDDEN");
  },
);

test("a file that is only on another branch has not been moved, and one that a branch has deleted may have been", async () => {
  const repo = repository().commit({ ".gitignore": "build/\nnotes/\n" });
  repo.git("checkout", "-qb", "feat");
  repo.commit({ "pay.ts": CODE, "[id] rows.ts": ROWS }, "Pay").remove("[id] rows.ts");
  repo
    .commit({ "build/pay.ts": CODE, "notes/pay.ts": CODE, "notes/build/rows.ts": ROWS })
    .git("checkout", "-q", "main");
  const { root } = repo;
  const review = await service.buildReview(root, { base: "main..feat" });
  expect([review.details.stats.additions, subjects(review)]).toEqual([9, ["Pay"]]);
  expect((await service.getChanges(root, { from: "main", to: "feat" })).added).toEqual(["pay.ts"]);
  expect(await listed(root, { ref: "feat~1" }, service)).toEqual([".gitignore", "pay.ts"]);
});

test("ignored builds, dependencies and backups hide no deletion and no rename", async () => {
  const copies = [
    "build/a.ts",
    "Release/x/a.ts",
    "pkg/dist/a.ts",
    "out/a.ts",
    "vendor/a.ts",
    "a.ts.orig",
    "a.ts~",
  ];
  const repo = repository()
    .commit({
      ".gitignore": "/build\n[Rr]elease/\n**/dist/*\n*.orig\n*~\nvendor/\n",
      ".aiignore": "vendor/",
      "a.ts": CODE,
    })
    .write({ "out/.gitignore": "*", ...Object.fromEntries(copies.map((path) => [path, CODE])) });
  const changed = async () => (await service.buildReview(repo.root)).details.changedFiles;
  repo.remove("a.ts");
  expect(await changed()).toMatchObject([{ status: "deleted", deletions: 9 }]);
  repo.write({ ".aiignore": "vendor/\ntarget/", "target/a.ts": CODE });
  expect(await changed()).toContainEqual(expect.objectContaining({ path: "a.ts", deletions: 0 }));
  repo.remove("target");
  repo.write({ ".aiignore": "vendor/", "b.ts": `${CODE}// More.\n` });
  expect(await changed()).toMatchObject([{ status: "renamed", oldPath: "a.ts", additions: 1 }]);
});

test("a commit of only a lock file keeps its message, unless a rule hides that file too", async () => {
  const repo = repository()
    .commit({ "a.ts": "a\n", "plans/.aiignore": "*.lock" }, "Start")
    .commit({ "plans/yarn.lock": "1\n" }, "HIDDEN")
    .commit({ "yarn.lock": "1\n" }, "Bump");
  repo.remove("plans");
  expect(subjects(await service.buildReview(repo.root, { base: "HEAD~2" }))).toEqual(["Bump"]);
  expect(subjects(await service.buildImplementation(repo.root, { task: "a" }))).toEqual(["Bump", "Start"]);
});

test("a review that fails for secrets redacts a removed one, and fails for one that stays or comes", async () => {
  const line = (end: string) => `const key = "AKIA${"Q3EGRIJLP7ZW4XN"}${end}";\n`;
  const repo = repository().commit({ "a.ts": line("B") });
  const review = (text: string) => {
    repo.write({ "a.ts": text }).git("add", "a.ts");
    return service.buildReview(repo.root, { staged: true, secrets: "fail" });
  };
  const reply = await review("const key = process.env.KEY;\n");
  expect(reply.text).toContain('-const key = "[REDACTED:');
  expect(reply.metadata.warnings.join()).toMatch(/a\.ts:1: a possible secret .* is redacted/);
  expect(
    JSON.stringify([reply, buildReviewContext(openGit(repo.root), {}, { secrets: "fail" })]),
  ).not.toContain("Q3EG");
  for (const text of [line("C"), `${line("B")}// More.\n`])
    await expect(review(text)).rejects.toMatchObject({ code: "secrets_found" });
});

test("a file that was taken out of git to be ignored is hidden, and one that a branch added by force is not", async () => {
  const repo = repository().commit({ "local.ts": ROWS }).write({ ".gitignore": "local.ts\nout/\n" });
  repo.git("rm", "-q", "--cached", "local.ts");
  await expectHidden(repo);
  repo.commit().remove("local.ts");
  await expectHidden(repo, "HEAD~1");
  expect((await service.generateContext(repo.root, { ref: "HEAD~1" })).metadata.warnings.join()).toContain(
    "1 file that git now ignores",
  );

  repo.git("checkout", "-qb", "side");
  repo.write({ "out/built.ts": "wanted\n" }).git("add", "-f", "out");
  repo.commit().git("checkout", "-q", "main");
  expect((await reviewOf(repo, { base: "main..side" })).text).toContain("+wanted");
});

test("a commit of only ignored files, or of files outside the workspace, is not told", async () => {
  const repo = repository().commit({ "app/.aiignore": "plans/", "app/a.ts": "a\n" }, "Start");
  repo.git("checkout", "-qb", "work");
  repo.commit({ "app/a.ts": "b\n", "app/plans/x.md": "0\n" }, "Mixed").git("checkout", "-qb", "plans");
  for (let at = 1; at <= 10; at++) repo.commit({ "app/plans/x.md": `${at}\n` }, "HIDDEN plan\n\nHIDDEN body");
  repo.git("checkout", "-q", "work");
  repo.commit({ "other/b.ts": "b\n" }, "HIDDEN elsewhere").git("merge", "-q", "plans", "-m", "HIDDEN merge");
  const root = repo.at("app");
  const review = await service.buildReview(root);
  expect(subjects(review)).toEqual(["Mixed"]);
  expect(review.metadata.warnings.join()).toContain("Left out: 12 commits");
  expect(JSON.stringify(review)).not.toContain("HIDDEN");
  expect(subjects(await service.buildImplementation(root, { task: "a" }))).toEqual(["Mixed", "Start"]);
  expect(openGit(root).recentCommits(1)).toMatchObject([{ subject: "Mixed" }]);

  repo.git("rm", "-rq", "app/plans", "app/.aiignore");
  expect(subjects(await service.buildReview(root))).toEqual(["Mixed"]);
  const clone = workspaceAt(tempFolder());
  clone.git(
    "clone",
    "-q",
    "--depth=1",
    `file://${repository().commit().commit({ ".env": "x" }, "HIDDEN").root}`,
    ".",
  );
  expect(openGit(clone.root).recentCommits(5)).toEqual([]);
});

test("a tool's output loses the lines that it quotes from private files, and keeps those of built ones", async () => {
  const repo = repository({
    ".aiignore": "vault/",
    ".gitignore": "out/",
    "vault/x.ts": ROWS,
    "out/y.js": "throw new Error(built);\n",
    ".env": "TOKEN=HIDDEN and more\n",
  });
  const output = [
    "vault/x.ts:2:8 - error TS1005: ';' expected.",
    "\u001b[7m2\u001b[0m export \u001b[33mfunction\u001b[0m HIDDEN1() {}",
    `${repo.at("out/y.js")}:1`,
    "throw new Error(built);",
    ".env: line 1: TOKEN=HIDDEN and more",
  ].join("\r\n");
  const reply = await service.buildFix(repo.root, { output });
  expect(JSON.stringify([reply, buildFixContext({ output }, { root: repo.root })])).not.toContain("HIDDEN");
  expect(reply.text).toMatch(/2 \[a line of an ignored file\].*new Error\(built\)/s);
  expect(reply.metadata.warnings.join()).toContain("2 lines that it quotes");
});
