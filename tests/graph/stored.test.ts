import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../src/core/clock.js";
import { Run } from "../../src/core/run.js";
import { attempt } from "../../src/service/attempts.js";
import { Runtime } from "../../src/service/runtime.js";
import { repeat } from "../outline/helpers.js";
import { folder, tempFolder } from "../support/workspace.js";
import { answersOf, link } from "./helpers.js";

const FILES = {
  "a.ts": "export function f() {}\n",
  "b.ts": "import { f } from './a';\nf();\n",
  "c.ts": "import { f } from './a';\n",
};

/** Runs each action as a request of its own, and gives its result with the number of files that it linked. */
function requests({ root }, home = tempFolder()) {
  const runtime = new Runtime(home, join(home, "none.yaml"), systemClock);
  onTestFinished(() => runtime.close());
  return async (action, { waitsForWrites = true } = {}) => {
    let linked = 0;
    const run = new Run({ onProgress: ({ stage }) => (linked += Number(stage === "linking")) });
    const result = await attempt({ root, run, runtime }, async (context) =>
      action((await context.corpus({})).corpus, context.resources),
    );
    if (waitsForWrites) await runtime.afterReply.settled();
    return { result, linked };
  };
}

const usersOfA = async (corpus) => (await corpus.graph()).dependentsOf("a.ts").map(({ path }) => path);

test("links outlast the request, and follow deletions", async () => {
  const workspace = folder(FILES);
  const request = requests(workspace);
  expect(await request(usersOfA)).toEqual({ result: ["b.ts", "c.ts"], linked: 3 });
  expect(await request(usersOfA)).toEqual({ result: ["b.ts", "c.ts"], linked: 0 });
  workspace.remove("c.ts");
  expect((await request(usersOfA)).result).toEqual(["b.ts"]);
  expect((await request(usersOfA)).linked).toBe(0);
});

test("a graph that would take too much parsing covers its focus alone, and is not stored", async () => {
  const request = requests(folder(FILES));
  const focused = async (corpus) => {
    const graph = await corpus.graph({ focus: [{ path: "a.ts" }, { path: "c.ts" }], maxParseBytes: 10 });
    return [graph.isComplete, graph.usagesOf(["a.ts"])[0][0].references];
  };
  expect((await request(focused)).result).toEqual([false, 1]);
  await request(usersOfA);
  expect((await request(focused)).result).toEqual([true, 3]);
});

test("of two services that link at once, the later write does not mix with the earlier", async () => {
  const [workspace, home] = [folder(FILES), tempFolder()];
  const [request, otherRequest] = [requests(workspace, home), requests(workspace, home)];
  await request(usersOfA);
  workspace.write({ "d.ts": "export const d = 1;\n", "b.ts": "import './d';\n" });
  await request(async (corpus) => {
    // It has read the stored links by the time that it first waits.
    const { fileSet } = corpus;
    const read = fileSet.read.bind(fileSet);
    let other = null;
    fileSet.read = async (record) => {
      workspace.write({ "0.ts": "import './a';\n" });
      other ??= otherRequest(usersOfA);
      await other;
      return read(record);
    };
    await corpus.graph();
  });
  const edges = async (corpus) => (await corpus.graph()).dependenciesOf("b.ts").map(({ path }) => path);
  expect(await request(edges)).toEqual({ result: ["d.ts"], linked: 0 });
});

test("chains of re-exports and of supertypes that are too long end without an error", async () => {
  const files = Object.fromEntries(
    Array.from({ length: 400 }, (_, n) => [`m${n}.ts`, `export * from './m${n + 1}';`]),
  );
  const classes = repeat(3000, (n) => `class C${n} extends C${n + 1} {}\n`);
  const { mentions } = await link({
    ...files,
    "m400.ts": "export function far() {}",
    "a.ts": `import { far } from './m0';\nfar();\nnew C0().none();\n${classes}`,
  });
  expect((await mentions("a.ts")).slice(0, 2)).toEqual(["call a.ts#C0", "extends a.ts#C1"]);
});

const MANY = Object.fromEntries(
  Array.from({ length: 60 }, (_, n) => [
    `m${n}.ts`,
    `import { f } from './a';\nf();\n(x) => x.purgeAll();\n`,
  ]),
);

/** A workspace, and the files of its graph. Each `ask` is the first request of a new service. */
function storedGraph(texts) {
  const [workspace, home] = [folder(texts), tempFolder()];
  const answers = async (corpus) =>
    answersOf(
      await corpus.graph(),
      (await corpus.files()).map(({ path }) => path),
    );
  const ask = (at = home) => requests(workspace, at)(answers);
  const fileOf = (name: string) =>
    join(home, "indexes", readdirSync(join(home, "indexes"))[0], `${name}.bin`);
  return { workspace, home, ask, fresh: async () => (await ask(tempFolder())).result, fileOf };
}

test("an edit is stored as a delta, and many are merged into the base", async () => {
  const { workspace, ask, fresh, fileOf } = storedGraph({ ...FILES, ...MANY });
  await ask();
  const base = readFileSync(fileOf("graph"));
  workspace.write({
    "0.ts": "export class P { purgeAll() {} }",
    "a.ts": `function g() {}\n${FILES["a.ts"]}`,
  });
  workspace.remove("c.ts");
  expect((await ask()).linked).toBe(2);
  expect(readFileSync(fileOf("graph")).equals(base)).toBe(true);
  expect(await ask()).toEqual({ result: await fresh(), linked: 0 });

  workspace.write({ "a.ts": "export class f {}\n" });
  await ask();
  expect(existsSync(fileOf("graph-delta"))).toBe(false);
  expect(await ask()).toEqual({ result: await fresh(), linked: 0 });
});

test("a delta that is missing, damaged or of another base changes no answer", async () => {
  const { workspace, ask, fresh, fileOf } = storedGraph(FILES);
  await ask();
  workspace.write({ "d.ts": "import { f } from './a';\n", "b.ts": "" });
  await ask();
  const [delta, wanted] = [readFileSync(fileOf("graph-delta")), await fresh()];
  rmSync(fileOf("graph-delta"));
  expect(await ask()).toEqual({ result: wanted, linked: 2 });
  writeFileSync(fileOf("graph-delta"), Buffer.from(delta).fill(7, 0, 400));
  expect(await ask()).toEqual({ result: wanted, linked: 2 });
  rmSync(fileOf("graph"));
  expect(await ask()).toEqual({ result: wanted, linked: 4 });
  writeFileSync(fileOf("graph-delta"), delta);
  expect(await ask()).toEqual({ result: wanted, linked: 0 });
});

test("what is linked while a save is under way is kept, and stored by the next", async () => {
  const { workspace, home, ask, fresh } = storedGraph(FILES);
  const request = requests(workspace, home);
  await request(async (corpus, { store: { folder: files } }) => {
    const write = files.writeInSteps.bind(files);
    files.writeInSteps = async (...parts) => {
      files.writeInSteps = write;
      workspace.write({ "b.ts": "", "d.ts": FILES["b.ts"] });
      await request(usersOfA, { waitsForWrites: false });
      return write(...parts);
    };
    await corpus.graph();
  });
  expect(await request(usersOfA)).toEqual({ result: ["d.ts", "c.ts"], linked: 0 });
  expect(await ask()).toEqual({ result: await fresh(), linked: 0 });
});

test("links follow a change of the languages that are parsed", async () => {
  const { workspace, home } = storedGraph(FILES);
  const request = requests(workspace, home);
  await request(usersOfA);
  workspace.write({ ".ai/context.yaml": "parsing:\n  languages: [python]\n" });
  expect((await request(usersOfA)).result).toEqual([]);
  workspace.remove(".ai/context.yaml");
  expect((await request(usersOfA)).result).toEqual(["b.ts", "c.ts"]);
});

test("a new process answers from the stored graph without an outline", async () => {
  const { workspace, home, ask } = storedGraph({
    ...FILES,
    ...MANY,
    "p.ts": "export class P { purgeAll() {} }",
  });
  await ask();
  const { result, linked } = await requests(
    workspace,
    home,
  )(async (corpus, { run }) => {
    const { files } = await answersOf(await corpus.graph(), ["a.ts", "p.ts"]);
    return [
      files.map(({ usages }) => usages.at(-1).references),
      run.counts.cacheHits + run.counts.cacheMisses,
    ];
  });
  expect({ result, linked }).toEqual({ result: [[123, 60], 0], linked: 0 });
});
