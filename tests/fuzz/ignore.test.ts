import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Run } from "../../src/core/run.js";
import { runNow } from "../../src/core/steps.js";
import { RuleList } from "../../src/text/rule-list.js";
import { BlobReader } from "../../src/workspace/git/blob-reader.js";
import { listCommits, readLoggedCommits } from "../../src/workspace/git/changes.js";
import { loadCommitListing } from "../../src/workspace/git/commit-listing.js";
import { readCommits } from "../../src/workspace/git/commits.js";
import { readDiff } from "../../src/workspace/git/diff/diff.js";
import { GitIndex } from "../../src/workspace/git/git-index.js";
import { GitMemory } from "../../src/workspace/git/git-memory.js";
import { loadHistory } from "../../src/workspace/git/history.js";
import { countLines } from "../../src/workspace/git/line-counts.js";
import { Rules } from "../../src/workspace/ignore/rules.js";
import { repository } from "../support/workspace.js";

const runs = (numRuns: number) => ({ seed: 7, numRuns });
const listOf = (lines: string[]) =>
  new RuleList(lines, { source: "rules", base: "", ignoreCase: false, isFile: true });
const rulesAt = (root: string) =>
  new Rules(root, { useGitignore: true, useAiIgnore: true, unignore: [], ownPlaces: {} });
const textOf = (pieces: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength }).map((parts) => parts.join(""));

test("each line of an ignore file decides what it decides for git", () => {
  const pieces = String.raw`a b B é . .ts * * ? / / /**/ [ ] [a-c] [!a] [^.] []a] [z-a] [a-] [[:upper:]] [[:no:]] - ! # \ \\ ( $ +`;
  const piece = fc.constantFrom(" ", ...pieces.split(" "));
  const sample = fc.constantFrom("", "", "!", "*.ts", "**/a", "a/**", "/b/", "!*/", "[ab]*");
  const line = fc
    .tuple(sample, fc.array(piece, { maxLength: 4 }), fc.nat(5))
    .map(([start, parts, at]) => start.slice(0, at) + parts.join("") + start.slice(at))
    // Versions of git differ over two stars that do not stand alone between slashes.
    .filter((each) => !/[^/]\*\*|\*\*\\/.test(each.replace(/^!/, "")));
  const names = ["a", "b", "B", "é", "ab", "a.ts", "b.a.ts", "a b", "-", "]", "[a]", "!", "#", "(", "z"];
  const paths = names.flatMap((name) => [name, `a/${name}`, `b/a/${name}`, `${name}/b`]);
  const repo = repository();
  repo.git("config", "core.ignoreCase", "false");
  const property = fc.property(fc.array(fc.array(line, { maxLength: 4 }), { minLength: 10 }), (files) => {
    repo.write(Object.fromEntries(files.map((lines, at) => [`${at}/.gitignore`, lines.join("\n")])));
    const asked = files.flatMap((_, at) => paths.map((path) => `${at}/${path}`));
    const { stdout } = spawnSync("git", ["check-ignore", "--stdin", "-z"], {
      cwd: repo.root,
      input: asked.join("\0"),
      encoding: "utf8",
    });
    const rules = rulesAt(repo.root);
    const ignored = asked.filter((path) => runNow(rules.verdictOn(path, { isFolder: false })).excludedBy);
    expect(ignored).toEqual(stdout.split("\0").slice(0, -1));
  });
  fc.assert(property, runs(30));
});

test("any text is a list of rules", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), textOf([..."[]\\*?!^-:/a \r\0", "[:", ":]"], 30));
  const property = fc.property(fc.array(text), text, fc.boolean(), (lines, path, isFolder) => {
    const line = listOf(lines).match(path, isFolder)?.rule.line;
    expect(listOf([...lines, "*"]).match(path, isFolder)?.rule.line).toBe(lines.length + 1);
    if (line) expect(listOf([lines[line - 1]]).match(path, isFolder)).toBeDefined();
  });
  fc.assert(property, runs(500));
});

test("many wildcards, and many lines, are no trouble", () => {
  expect(listOf([`${"*?".repeat(40)}*[b]`]).match("a".repeat(200), false)).toBeUndefined();
  expect(listOf([`${"**/a/".repeat(40)}[b]`]).match(`${"a/".repeat(200)}c`, false)).toBeUndefined();
  const paths = Array.from({ length: 30_000 }, (_, at) => `gen/file${at}.ts`);
  const list = listOf(paths.map((path, at) => (at % 2 ? `!${path}` : path)));
  expect(paths.filter((path) => list.match(path, false)?.negated)).toHaveLength(15_000);
});

test("git's listings are read whatever the names, messages and lines that they hold", async () => {
  const odd = process.platform === "win32" ? [] : ["\n", "\t", '"', "\\", ":", "*", "\r", " "];
  const name = textOf(["a", "R100", "0", "-", "é", "#", "@", "[", ...odd], 4);
  const lines = textOf(
    ["a", "\n", "\n", "+", "-", "@@ ", "diff --git a/a/0 b/b/0", "\\ No newline", "/"],
    12,
  );
  const message = textOf(["fix", "\n\n", "/", "\t", "Signed-off-by: x", "\nM", "%x00", "é"], 8);
  const files = fc.uniqueArray(fc.tuple(name, lines), { minLength: 5, selector: ([path]) => path });
  const property = fc.asyncProperty(files, message, async (entries, text) => {
    const repo = repository().commit().commit(Object.fromEntries(entries), `Add ${text}`);
    const [commit, parent] = repo.git("rev-parse", "HEAD", "HEAD~").split("\n");
    const expected = entries.map(([path]) => path).sort();
    const pathsIn = (items) => items.map(({ path }) => path).sort();
    const request = { folder: repo.root, commit, shallowFile: repo.at(".git/shallow") };

    expect(runNow(GitIndex.load(repo.root, repo.root)).paths).toEqual(expected);
    expect(runNow(readCommits(repo.root, commit, 5)).map(({ id }) => id)).toEqual([commit, parent]);
    expect((await loadHistory(request, new GitMemory())).map(({ paths }) => paths.sort())).toEqual([
      expected,
      [],
    ]);
    const changes = await readLoggedCommits(repo.root, await listCommits(repo.root, commit));
    expect(changes.map(({ paths }) => paths.toSorted())).toEqual([expected, []]);
    const reader = new BlobReader(repo.root);
    const listing = await loadCommitListing({ ...request, blobs: () => reader }, new GitMemory(), new Run());
    reader.close();
    expect(pathsIn(listing)).toEqual(expected);

    const counts = Object.fromEntries(
      entries.map(([path, content]) => [path, content.match(/.*\n|.+/g).length]),
    );
    const counted = (await countLines(repo.root, changes)).get(commit);
    expect(Object.fromEntries(counted.map(({ path, added }) => [path, added]))).toEqual(counts);
    const diff = runNow(readDiff(rulesAt(repo.root), { from: parent, to: "commit", head: commit }));
    expect(Object.fromEntries(diff.files.map(({ path, additions }) => [path, additions]))).toEqual(counts);
  });
  await fc.assert(property, runs(5));
});
