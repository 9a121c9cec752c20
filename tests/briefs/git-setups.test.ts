import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { delimiter } from "node:path";
import iconv from "iconv-lite";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { buildReviewContext, openGit } from "../../src/builders.js";
import { packageFile } from "../../src/core/package-files.js";
import { SAVED_PACK } from "../../src/text/saved-pack.js";
import { folder, newService, packOf, repository, tempFolder, workspaceAt } from "../support/workspace.js";

const COMMAND = packageFile("dist/cli/main.js");
let service: ReturnType<typeof newService>;
beforeEach(() => {
  service = newService();
});
const reviewOf = (repo, request = {}) => service.buildReview(repo.root, request);
const changed = ({ details }) =>
  details.changedFiles.map(({ path, note }) => (note ? `${path}: ${note}` : path));
const pointerTo = (text: string) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash("sha256").update(text).digest("hex")}\nsize ${text.length}\n`;

test.each([["-a"], ["a.ts"]])("a hook reviews what `git commit %s` is about to commit", (argument) => {
  const [repo, out] = [repository().commit({ "a.ts": "one\n" }), folder()];
  const other = repository().commit({ "b.ts": "b\n" });
  const review = `"${process.execPath}" "${COMMAND}" review --staged`;
  const hook = `#!/bin/sh\n${review} -C "${other.root}" >"${out.at("other")}"\nexec ${review} --secrets fail\n`;
  repo.write({ ".git/hooks/pre-commit": hook, "a.ts": `const key = "AKIA${"Q3EGRIJLP7ZW4XNB"}";\n` });
  chmodSync(repo.at(".git/hooks/pre-commit"), 0o755);
  expect(() => repo.git("commit", "-m", "Leak", argument)).toThrow("possible secret");
  expect(readFileSync(out.at("other"), "utf8")).toContain("0 files changed");
});

test("a review has a submodule's edits and new commits, under the rules", async () => {
  const repo = repository({ ".aiignore": "plan.md" });
  repo.git("submodule", "add", "-q", repository().commit({ "x.ts": "old\n" }).root, "lib");
  const lib = workspaceAt(repo.commit().at("lib")).write({
    "x.ts": "new\n",
    "y.ts": "y\n",
    "plan.md": "HIDDEN",
  });
  const edited = await reviewOf(repo);
  expect(changed(edited)).toEqual(["lib/x.ts", "lib/y.ts"]);
  expect(edited.text).toContain("-old\n+new\n");

  lib.commit();
  const replies = [await reviewOf(repo), await reviewOf(repo.commit(), { commit: "HEAD" })];
  for (const reply of replies) expect(changed(reply)).toEqual(["lib", "lib/x.ts", "lib/y.ts"]);
  expect(changed(await reviewOf(repo))).toEqual([]);
});

test("a partial clone is reviewed as far as it goes, and the command that it names fetches the rest", async () => {
  const origin = repository()
    .commit({ "a.ts": "1\n" })
    .commit({ "a.ts": "2\n" })
    .commit({ "a.ts": "3\n", "b.ts": "b\n" });
  origin.git("config", "uploadpack.allowFilter", "true");
  const clone = folder();
  clone.git("clone", "-q", "--filter=blob:none", `file://${origin.root}`, ".");
  const fetchBy = (text: string) => clone.git(.../`git (diff [^`]+)`/.exec(text)[1].split(" "));

  const partial = await service.buildReview(clone.root, { base: "HEAD~1" });
  expect(changed(partial)).toEqual(["a.ts: not in this partial clone", "b.ts"]);
  expect(partial.text).toContain("+b\n");
  const error = await service.buildReview(clone.root, { commit: "HEAD~2" }).catch((failure) => failure);
  expect(error.message).toContain("This partial clone lacks");
  fetchBy(error.hint);
  expect((await service.buildReview(clone.root, { commit: "HEAD~2" })).text).toContain("+1\n");
  fetchBy(partial.metadata.warnings.join());
  expect((await service.buildReview(clone.root, { base: "HEAD~1" })).text).toContain("-2\n+3\n");
});

test("a file that git converts is no change after a touch, and its filter is not run", async () => {
  const [repo, scripts] = [repository(), folder({ pointer: pointerTo("large\n") })];
  repo.git("config", "filter.upper.clean", `touch "${scripts.at("ran")}"; tr a-z A-Z`);
  repo.git("config", "filter.lfs.clean", `cat >/dev/null; cat "${scripts.at("pointer")}"`);
  const attributes = "*.up filter=upper\n*.big filter=lfs\n*.txt filter=undefined\n";
  repo.commit({ ".gitattributes": attributes, "a.up": "text\n", "b.big": "large\n", "c.txt": "one\n" });
  scripts.remove("ran");
  for (const path of ["a.up", "b.big"]) utimesSync(repo.at(path), 1, 1);
  const touched = await reviewOf(repo);
  expect(changed(touched)).toEqual([]);
  expect(touched.metadata.warnings.join()).toMatch(/git filter.*: a\.up\./);
  expect(await service.getChanges(repo.root, { from: "HEAD" })).toMatchObject({
    modified: [],
    symbols: [],
  });

  const edited = await reviewOf(repo.write({ "a.up": "longer\n", "b.big": "LARGE\n", "c.txt": "two\n" }));
  expect(changed(edited)).toEqual(["a.up", "b.big: stored in Git LFS", "c.txt"]);
  expect(existsSync(scripts.at("ran"))).toBe(false);
});

test("a Git LFS pointer is skipped and reported, in a commit and on disk", async () => {
  const repo = repository().commit({ "model.json": pointerTo("{}"), "a.ts": "a\n" });
  for (const ref of ["HEAD", undefined]) {
    const { text, metadata } = await packOf(repo, { ref });
    expect(text).not.toContain("oid sha256");
    expect(metadata.skipped).toEqual([{ path: "model.json", reason: "Git LFS pointer" }]);
  }
});

test("a notebook's diff is of its cells, however large its outputs", async () => {
  const notebook = (source: string, output: string) =>
    JSON.stringify(
      { cells: [{ cell_type: "code", source: [source], outputs: [{ text: [output] }] }] },
      null,
      1,
    );
  const repo = repository().commit({
    "a.ipynb": notebook("x = 1", "HIDDEN 1"),
    "b.ipynb": notebook("y = 1", "HIDDEN"),
    "c.ipynb": notebook("z = 1", "HIDDEN"),
  });
  repo.write({
    "a.ipynb": notebook("x = 1", "HIDDEN 2"),
    "b.ipynb": notebook("y = 2", "HIDDEN ".repeat(200_000)),
    "c.ipynb": `<<<<<<< HEAD\n${notebook("z = 2", "HIDDEN")}`,
  });
  const review = await reviewOf(repo);
  expect(changed(review)).toEqual([
    "a.ipynb: only its outputs or metadata changed",
    "b.ipynb",
    "c.ipynb: a notebook that cannot be parsed",
  ]);
  expect(review.text).toContain("-y = 1\n+y = 2\n");
  const pack = await packOf(repo, { files: ["a.ipynb", "b.ipynb", "c.ipynb"] });
  expect(JSON.stringify([review, pack])).not.toContain("HIDDEN");
  expect(pack.metadata.warnings.join()).toContain("c.ipynb (not valid JSON");
});

// Windows has no such signals.
test.skipIf(process.platform === "win32").each(["SIGTERM", "SIGKILL"] as const)(
  "%s during a review leaves no copies behind",
  async (signal) => {
    const repo = repository().commit({ "a.ts": "one\n" }).write({ "a.ts": "two\n" });
    const [temp, git] = [folder(), execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim()];
    // This git waits in the middle of the comparison for as long as the command runs.
    const wait = `case "$*" in *--no-index*) touch "$0.waits"; while kill -0 $PPID; do sleep 0.1; done; exit;; esac`;
    const bin = folder({ git: `#!/bin/sh\n${wait}\nexec "${git}" "$@"\n` });
    chmodSync(bin.at("git"), 0o755);
    const env = { ...process.env, TMPDIR: temp.root, PATH: `${bin.root}${delimiter}${process.env.PATH}` };
    const child = spawn(process.execPath, [COMMAND, "-C", repo.root, "review"], { env });
    onTestFinished(() => void child.kill());
    await vi.waitUntil(() => existsSync(bin.at("git.waits")), { timeout: 20_000 });
    expect(readdirSync(temp.root)).toHaveLength(1);
    child.kill(signal);
    await once(child, "close");
    expect(readdirSync(temp.root)).toEqual([]);
  },
);

test("a saved pack is in no diff and no commit, whatever its size, in this process or a later one", async () => {
  const repo = repository({ "plan.md": "HIDDEN\n", "a.ts": "a\n" });
  const [{ text }, home] = [await packOf(repo), tempFolder()];
  repo.write({ ".aiignore": "plan.md", "prompt.xml": text, "large.xml": text + "padding\n".repeat(150_000) });
  const review = await reviewOf(repo);
  expect(changed(review)).toEqual([
    ".aiignore",
    "a.ts",
    "large.xml: a saved pack",
    "prompt.xml: a saved pack",
  ]);
  expect(review.text).not.toContain("HIDDEN");
  repo.commit();
  for (const each of [newService({ home }), newService({ home })]) {
    const { metadata } = await each.generateContext(repo.root, { ref: "HEAD" });
    expect(metadata.skipped.map(({ reason }) => reason)).toEqual([SAVED_PACK, SAVED_PACK]);
    await each.close();
  }
});

test("a diff reads a file in its stated encoding, and names it", async () => {
  const source = (text: string) => iconv.encode(`export const a = "${text}";\n`, "koi8-r");
  const repo = repository().commit({
    ".ai/context.yaml": 'parsing:\n  encodings:\n    "*.ts": koi8-r\n',
    "a.ts": source("да"),
  });
  const { root } = repo.write({ "a.ts": source("нет") });
  for (const reply of [
    await service.buildReview(root),
    await service.buildReview(root),
    buildReviewContext(openGit(root)),
  ])
    expect(JSON.stringify(reply)).toMatch(/^(?=.*"да.*"нет)(?=.*a\.ts \(read as koi8-r\))/);
  expect((await service.getChanges(root, { from: "HEAD" })).warnings.join()).toContain(
    "a.ts (read as koi8-r)",
  );
});
