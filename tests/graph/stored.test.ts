import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../src/core/clock.js";
import { Run } from "../../src/core/run.js";
import { attempt } from "../../src/service/attempts.js";
import { Runtime } from "../../src/service/runtime.js";
import { repeat } from "../outline/helpers.js";
import { folder, tempFolder } from "../support/workspace.js";
import { link } from "./helpers.js";

const FILES = {
  "a.ts": "export function f() {}\n",
  "b.ts": "import { f } from './a';\nf();\n",
  "c.ts": "import { f } from './a';\n",
};

/** Runs each action as a request of its own, and gives its result with the number of files that it linked. */
function requests({ root }, home = tempFolder()) {
  const runtime = new Runtime(home, join(home, "none.yaml"), systemClock);
  onTestFinished(() => runtime.close());
  return async (action) => {
    let linked = 0;
    const run = new Run({ onProgress: ({ stage }) => (linked += Number(stage === "linking")) });
    const result = await attempt({ root, run, runtime }, async (context) =>
      action((await context.corpus({})).corpus),
    );
    await runtime.afterReply.settled();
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
