import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { blocksInMemory } from "../../src/core/blocks.js";
import { History } from "../../src/snapshot/history.js";
import { historyInMemory, writeHistory } from "../../src/snapshot/history-writer.js";
import { listCommits, readLoggedCommits, readRecentCommits } from "../../src/workspace/git/changes.js";
import { useEnvironment } from "../semantic/helpers.js";
import { folder, newService, repository, tempFolder } from "../support/workspace.js";
import { code, storied } from "./contract.js";

const WORDS = ["round", "sidebar", "flicker", "日本", "#42"];
const KEYS = ["round", "sidebar", "flicker", "日本", "ticket 42", "author ada"];
const PATHS = ["a.ts", "b.ts", "é/c.ts", "日本.ts"];

const message = fc.array(fc.constantFrom(...WORDS), { maxLength: 4 }).map((words) => words.join(" "));
const logs = fc
  .array(
    fc.record({
      time: fc.nat(),
      author: fc.constantFrom("Ada Byron", "Grace"),
      subject: message,
      body: message,
      paths: fc.array(fc.constantFrom(...PATHS), { maxLength: 3 }),
    }),
  )
  .map((changes) =>
    changes.map((change, at) => ({ id: `${at}`.padStart(7, "0").padEnd(40, "a"), ...change })),
  );

async function ask(service, root: string, request = {}) {
  const { results, commits } = await service.search(root, { query: "round the sidebar", ...request });
  return { results, commits };
}

function historyFiles(home: string) {
  return readdirSync(home, { recursive: true, encoding: "utf8" })
    .filter((path) => /history-.*\.bin$/.test(path))
    .map((path) => join(home, path));
}

test("a history gives back its commits, by age, by path and by hash", () =>
  fc.assert(
    fc.property(logs, fc.subarray(PATHS), (changes, paths) => {
      const history = historyInMemory(changes);
      expect(history.changes).toEqual(changes);
      expect(history.changesTo(paths)).toEqual(
        changes.filter((change) => change.paths.some((path) => paths.includes(path))),
      );
      const some = changes.slice(1, 3);
      expect(history.withIds([...some.map(({ id }) => id), "0".repeat(40)])).toEqual(some);
    }),
    { seed: 1, numRuns: 40 },
  ));

test("a history that copies commits from another equals one that is made from nothing", () => {
  const contentOf = (history: History) => ({
    changes: history.changes,
    totals: history.totals,
    lengths: [[...history.lengths], [...history.pathLengths]],
    postings: KEYS.map((key) => {
      const { commits, counts } = history.postings(key);
      return new Map(Array.from(commits, (commit, at) => [commit, counts[at]]));
    }),
  });
  const pairs = logs.chain((all) => fc.tuple(fc.shuffledSubarray(all), fc.shuffledSubarray(all)));
  fc.assert(
    fc.property(pairs, ([before, after]) => {
      const commits = after.map((change) =>
        before.includes(change) ? { earlierAge: before.indexOf(change), paths: change.paths } : change,
      );
      const copied = blocksInMemory((writer) => writeHistory(writer, commits, historyInMemory(before)));
      expect(contentOf(new History(copied))).toEqual(contentOf(historyInMemory(after)));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a stored history follows a later rename, and only the last few heads keep their files", async () => {
  const [repo, home] = [storied(), tempFolder()];
  const service = newService({ home });
  for (let count = 0; count < 5; count++) await ask(service, repo.commit({ "c.ts": code(20 + count) }).root);
  repo.git("mv", "a.ts", "moved.ts");
  const answer = await ask(service, repo.commit().root, { query: "flicker" });
  expect(answer.commits).toMatchObject([{ subject: "Stop the flicker of the sidebar", paths: ["moved.ts"] }]);
  expect(answer).toEqual(await ask(newService(), repo.root, { query: "flicker" }));
  expect(historyFiles(home)).toHaveLength(4);
});

test("a commit is seen only through the files that each request has in scope", async () => {
  const [repo, service] = [
    storied().commit({ "b.ts": code(0), "tax.py": "x = 1\n" }, "Add taxes"),
    newService(),
  ];
  const pathsSeen = async (request = {}) =>
    (await ask(service, repo.root, { query: "add taxes", ...request })).commits[0]?.paths;
  expect(await pathsSeen()).toEqual(["b.ts", "tax.py"]);
  expect(await pathsSeen({ filters: { fileTypes: ["py"] } })).toEqual(["tax.py"]);
  expect(await pathsSeen()).toEqual(["b.ts", "tax.py"]);
  repo.write({ ".aiignore": "tax.py\n" });
  expect(await pathsSeen()).toEqual(["b.ts"]);
});

test("a new service reads no commit from git, unless the history's file is damaged", async () => {
  const [repo, home] = [storied(), tempFolder()];
  async function askAnew() {
    const trace = folder({ log: "" }).at("log");
    const service = newService({ home });
    useEnvironment({ GIT_TRACE: trace });
    const answer = await ask(service, repo.root);
    await service.close();
    return { answer, readsCommits: /rev-list --no-merges|--name-status/.test(readFileSync(trace, "utf8")) };
  }
  const { answer, readsCommits } = await askAnew();
  expect(readsCommits).toBe(true);
  expect(await askAnew()).toEqual({ answer, readsCommits: false });
  const [path] = historyFiles(home);
  const bytes = readFileSync(path);
  writeFileSync(path, bytes.fill(0xff, 0, bytes.length >> 1));
  expect(await askAnew()).toEqual({ answer, readsCommits: true });
});

test("what a search derives from a long history is stored, and is not used for other files", async () => {
  const [repo, home] = [repository(), tempFolder()];
  const commitOf = (at: number) =>
    `commit refs/heads/main\ncommitter test <t@example.com> ${1e9 + at} +0000\n` +
    `data <<END\nRound the sidebar in step${at} ${"again ".repeat(at % 40)}\nEND\n` +
    `M 644 inline sidebar${at % 7}.ts\ndata <<END\n${code(at)}END\n`;
  const input = Array.from({ length: 1000 }, (_, at) => commitOf(at)).join("\n");
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.root, input });
  repo.git("reset", "-q", "--hard");
  async function askAnew(where: string) {
    const service = newService({ home: where });
    const answer = await ask(service, repo.root);
    await service.close();
    return answer;
  }
  const stampOfScope = () => statSync(join(dirname(historyFiles(home)[0]), "scoped-history.bin")).ino;
  const [first, stamp] = [await askAnew(home), stampOfScope()];
  expect([await askAnew(home), stampOfScope()]).toEqual([first, stamp]);
  repo.write({ ".aiignore": "sidebar3.ts\n" });
  expect(await askAnew(home)).toEqual(await askAnew(tempFolder()));
  expect(stampOfScope()).not.toBe(stamp);
});

test("one walk reads the commits that are listed, in a subfolder too", async () => {
  const { root } = repository()
    .commit({ "app/a.ts": "1" })
    .commit({ "b.ts": "1" })
    .commit({ "app/a.ts": "2" });
  for (const place of [root, join(root, "app")]) {
    const listed = await readLoggedCommits(place, await listCommits(place, "HEAD"));
    expect(listed).toHaveLength(3);
    expect(await readRecentCommits(place, "HEAD")).toEqual(listed);
  }
});
