import { chmodSync, existsSync, renameSync, statSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { buildReviewContext, openGit } from "../../src/builders.js";
import { folder, functions, repository, tempFolder, workspaceAt } from "../support/workspace.js";

const review = (repo, target?, options?) => buildReviewContext(openGit(repo.root), target, options);
const listed = ({ changedFiles }) =>
  changedFiles.map(
    ({ status, oldPath, path, additions, deletions, binary }) =>
      `${status} ${oldPath ? `${oldPath}>` : ""}${path} ${binary ? "binary" : `+${additions}-${deletions}`}`,
  );

function branched() {
  const repo = repository().commit({ "a.ts": "one\ntwo\n", "b.ts": "b\n" }, "Start");
  repo.git("checkout", "-qb", "work");
  repo.commit({ "a.ts": "one\n2\n" }, "Use a digit\n\nIt is shorter.").git("checkout", "-q", "main");
  repo.commit({ "later.ts": "later\n" }, "Move on").git("checkout", "-q", "work");
  return repo;
}

function cloneOf(repo, ...flags) {
  const clone = workspaceAt(tempFolder());
  clone.git("clone", "-q", ...flags, `file://${repo.root}`, ".");
  return clone;
}

test("a branch is compared with its merge base, with staged, unstaged and untracked work", () => {
  const repo = branched().write({ "staged.ts": "staged\n" });
  repo.git("add", "-A");
  repo.write({ "b.ts": "b\nmore", "new.ts": "new\n", "staged.ts": "staged\nand edited\n" });
  const result = review(repo);
  expect(result).toEqual(review(repo, "main"));
  expect(listed(result)).toEqual([
    "modified a.ts +1-1",
    "modified b.ts +1-0",
    "added new.ts +1-0",
    "added staged.ts +2-0",
  ]);
  expect(result.stats).toEqual({ files: 4, additions: 5, deletions: 1 });
  expect(result.commits).toMatchObject([{ subject: "Use a digit", body: "It is shorter.", author: "test" }]);
  expect(result.diff).toContain("--- a/a.ts\n+++ b/a.ts\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n");
  expect(listed(review(repo, { staged: true }))).toEqual(["added staged.ts +1-0"]);
  for (const target of ["main..work", "main...", { commit: "work" }])
    expect(listed(review(repo, target))).toEqual(["modified a.ts +1-1"]);
  expect(listed(review(repo, { commit: "main~1" }))).toEqual(["added a.ts +2-0", "added b.ts +1-0"]);
});

test("an edit that was undone again is no change, and nor is one that git was told to overlook", () => {
  const repo = branched().write({ "a.ts": "one\ntwo\n", "b.ts": "local\n" });
  repo.git("update-index", "--skip-worktree", "b.ts");
  expect(listed(review(repo))).toEqual([]);
});

test("before the first commit everything is new", () => {
  const repo = repository({ "a.ts": "a\n", "b.ts": "b\n" });
  repo.git("add", "a.ts");
  repo.git("add", "--intent-to-add", "b.ts");
  expect(review(repo)).toMatchObject({
    commits: [],
    description: expect.stringContaining("before the first commit"),
  });
  expect(listed(review(repo))).toEqual(["added a.ts +1-0", "added b.ts +1-0"]);
  expect(listed(review(repo, { staged: true }))).toEqual(["added a.ts +1-0"]);
});

test("a detached head is compared with the main branch, and the main branch with its remote", () => {
  const repo = branched();
  repo.git("checkout", "-q", "--detach");
  expect(listed(review(repo))).toEqual(["modified a.ts +1-1"]);
  expect(openGit(repo.root).currentBranch()).toBeUndefined();
  repo.git("checkout", "-q", "main");
  const clone = cloneOf(repo).commit({ "unpushed.ts": "u\n" });
  expect(listed(review(clone))).toEqual(["added unpushed.ts +1-0"]);
});

test("a shallow clone says what it lacks", () => {
  const clone = cloneOf(branched(), "--depth=1", "--no-single-branch");
  const { _metadata, description } = review(clone, "origin/main");
  expect(_metadata.warnings).toEqual([expect.stringContaining("git fetch --unshallow")]);
  expect(description).toContain("for want of a merge base");
  expect(() => review(clone, { commit: "HEAD" })).toThrow("lacks the parent");
  clone.git("fetch", "-q", "--deepen=1");
  for (const target of ["origin/main", { commit: "HEAD" }])
    expect(listed(review(clone, target))).toEqual(["modified a.ts +1-1"]);
});

test("renames, binaries, modes, links and odd names", () => {
  const odd = 'we ird "é"\t.ts';
  const repo = repository().commit({
    "old.ts": functions("moved", 5),
    "same.ts": "same\n",
    "logo.png": Buffer.from([0, 1]),
    "icon.png": Buffer.from([0, 7]),
    "run.sh": "x\n",
    [odd]: "-- a\n",
    "wide.txt": iconv.encode("在庫\n", "utf-16le", { addBOM: true }),
    "ends.txt": "a\r\n",
  });
  repo.remove("old.ts");
  for (const [from, to] of [
    ["same.ts", "still.ts"],
    ["icon.png", "mark.png"],
  ])
    renameSync(repo.at(from), repo.at(to));
  repo.write({
    "new.ts": `${functions("moved", 5)}// more\n`,
    "logo.png": Buffer.from([0, 2]),
    [odd]: "++ b\n",
    "wide.txt": iconv.encode("在庫\n数\n", "utf-16le", { addBOM: true }),
    "ends.txt": "a\n",
  });
  chmodSync(repo.at("run.sh"), 0o755);
  symlinkSync(folder({ secret: "outside text" }).at("secret"), repo.at("link"));
  const expected = [
    "modified ends.txt +0-0",
    "added link +1-0",
    "modified logo.png binary",
    "renamed icon.png>mark.png +0-0",
    "renamed old.ts>new.ts +1-0",
    "modified run.sh +0-0",
    "renamed same.ts>still.ts +0-0",
    `modified ${odd} +1-1`,
    "modified wide.txt +1-0",
  ];
  const result = review(repo);
  expect(listed(result)).toEqual(expected);
  expect(result.changedFiles.flatMap(({ note }) => note ?? [])).toEqual([
    "only its line ends or its encoding changed",
    "mode 100644 to 100755",
  ]);
  expect(result.diff).toContain("+数");
  expect(result.diff).not.toContain("outside text");
  expect(review(repo.commit(), { commit: "HEAD" }).diff).toBe(result.diff);
});

test("no setting changes the diff, runs a program or has git write", () => {
  const repo = branched().write({
    "b.ts": "b\r\n",
    "é.ts": "new\n\nline\n",
    ".git/info/attributes": "* filter=trap diff=trap\nb.ts -diff\n",
  });
  const before = review(repo);
  const marker = `${tempFolder()}/ran`;
  const settings = {
    "core.autocrlf": "true",
    "core.quotePath": "true",
    "core.abbrev": "5",
    "color.ui": "always",
    "diff.noprefix": "true",
    "diff.context": "0",
    "diff.renames": "copies",
    "diff.orderFile": "missing",
    "diff.suppressBlankEmpty": "true",
    "log.showSignature": "true",
    "log.decorate": "full",
    "log.date": "relative",
    "format.pretty": "oneline",
    "i18n.logOutputEncoding": "UTF-16",
    "status.showUntrackedFiles": "no",
    "core.splitIndex": "true",
    ...Object.fromEntries(
      [
        "diff.external",
        "diff.trap.textconv",
        "filter.trap.clean",
        "core.fsmonitor",
        "core.pager",
        "gpg.program",
      ].map((key) => [key, `touch ${marker}`]),
    ),
  };
  for (const [key, value] of Object.entries(settings)) repo.git("config", key, value);
  const written = statSync(repo.at(".git/index")).mtimeMs;
  expect(review(repo)).toEqual(before);
  expect(listed(before)).toEqual(["modified a.ts +1-1", "added é.ts +3-0"]);
  expect([existsSync(marker), statSync(repo.at(".git/index")).mtimeMs]).toEqual([false, written]);
});

test("SHA-256 ids, a workspace below the top, a submodule and a conflict", () => {
  const repo = folder();
  repo.git("init", "-qb", "main", "--object-format=sha256");
  repo
    .commit({ "app/a.ts": "a\n", "app/same.ts": "s\n", "b.ts": "b\n" })
    .write({ "app/a.ts": "A\n", "app/same.ts": "s\n", "b.ts": "B\n" });
  expect(listed(review({ root: repo.at("app") }))).toEqual(["modified a.ts +1-1"]);

  const outer = branched();
  outer.git("submodule", "add", "-q", repository().commit({ "x.ts": "x\n" }).root, "lib");
  workspaceAt(outer.commit().at("lib")).commit({ "x.ts": "y\n" });
  expect(review(outer, "HEAD").diff).toMatch(/-Subproject commit \w+\n\+Subproject commit/);

  const torn = branched().commit({ "later.ts": "mine\n" });
  expect(() => torn.git("merge", "main")).toThrow();
  expect(review(torn, "HEAD").diff).toContain("+<<<<<<< HEAD\n mine\n");
  expect(review(torn, { staged: true })._metadata.warnings).toEqual([
    "Not compared, as it has conflicts: later.ts.",
  ]);
});

test("of a 50 MB diff all is counted, and the small change beside it is shown", () => {
  const repo = repository().commit({ "z.ts": "old\n" });
  repo.write({
    "big.ts": `${"x".repeat(49)}\n`.repeat(1_000_000),
    "line.js": "y".repeat(5_000_000),
    "z.ts": "new\n",
  });
  const { stats, diff, _metadata } = review(repo);
  expect(stats).toEqual({ files: 3, additions: 1_000_002, deletions: 1 });
  expect(diff).toMatch(/\.\.\. 99\d,\d+ more changed lines\n.*y\.\.\.\n.*-old\n\+new\n$/s);
  expect(_metadata.estimatedTokens).toBeLessThanOrEqual(32_000);
  expect(_metadata.truncations.map(({ reason }) => reason)).toEqual([
    expect.stringMatching(/^big.ts: 99/),
    "line.js: long lines are cut",
  ]);
});

test("a secret is found and redacted, even where a hunk starts inside it", () => {
  const key = (middle) =>
    `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${Array.from({ length: 20 }, (_, at) => `${at === 10 ? middle : "MIIE"}${"owIBAAKCAQEA7bq9".repeat(3)}${at}\n`).join("")}-----END RSA PRIVATE KEY-----\n`;
  const repo = repository()
    .commit({ "key.txt": key("Old1") })
    .write({ "key.txt": key("New2") });
  expect(review(repo)._metadata.warnings).toEqual([expect.stringMatching(/^key.txt:\d+: a possible secret/)]);
  expect(review(repo, {}, { secrets: "redact" }).diff).not.toContain("owIBAA");
  expect(() => review(repo, {}, { secrets: "fail" })).toThrow("possible secret");
});

test("ignored files appear in no diff, whatever becomes of them", () => {
  const paths = ["open.ts", "hidden.ts", "private/a.ts", "src/b.ts", "src/notes.txt", ".env", "yarn.lock"];
  const isIgnored = (path) => !["open.ts", "src/b.ts"].includes(path);
  const text = (path, version) =>
    `${functions("shared", 3)}${isIgnored(path) ? "HIDDEN" : "shown"} ${version}\n`;
  const states = fc.array(fc.constantFrom(undefined, 1, 2), {
    minLength: paths.length,
    maxLength: paths.length,
  });
  const property = fc.property(states, states, states, states, (...steps) => {
    const repo = repository({ ".aiignore": "hidden.ts\nprivate/", "src/.aiignore": "*.txt" });
    for (const [at, versions] of steps.entries()) {
      for (const [index, path] of paths.entries())
        versions[index] ? repo.write({ [path]: text(path, versions[index]) }) : repo.remove(path);
      if (at < 2) repo.commit();
      else if (at === 2) repo.git("add", "-A");
    }
    for (const [target, from, to] of [
      ["HEAD~1", 0, 3],
      [{ staged: true }, 1, 2],
      [{ commit: "HEAD" }, 0, 1],
    ]) {
      const result = review(repo, target);
      expect(JSON.stringify(result)).not.toMatch(/HIDDEN|hidden\.ts|private\/|notes\.txt|\.env|yarn/);
      const changed = paths.filter((_, index) => steps[from][index] !== steps[to][index]);
      expect(result.changedFiles.flatMap(({ path, oldPath }) => [oldPath ?? [], path].flat()).sort()).toEqual(
        changed.filter((path) => !isIgnored(path)),
      );
      expect(result._metadata.warnings.some((warning) => warning.includes("ignored"))).toBe(
        changed.some(isIgnored),
      );
    }
  });
  fc.assert(property, { seed: 6, numRuns: 12 });
});

test("a file that was taken out of git to be ignored does not show as deleted", () => {
  const repo = repository().commit({ "local.json": "HIDDEN\n" }).write({ ".gitignore": "local.json\n" });
  repo.git("rm", "-q", "--cached", "local.json");
  expect(listed(review(repo))).toEqual(["added .gitignore +1-0"]);
  expect(listed(review(repo.commit(), { commit: "HEAD" }))).toEqual(["added .gitignore +1-0"]);
});

test("what cannot be reviewed is refused with its cause", () => {
  expect(() => review(folder())).toThrow("not in a git working tree");
  expect(() => review(branched(), "--output=x")).toThrow('No commit is named "--output=x"');
  expect(() => review(branched(), { commit: "HEAD", staged: true })).toThrow("A review is of");
});
