import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { expect, onTestFinished, test, vi } from "vitest";
import { useSynonyms } from "../semantic/helpers.js";
import { functions, newService, repository, tempFolder } from "../support/workspace.js";

const TASK = "double the input of alpha3 and log its body";
const CALLS = {
  search: (service, root, text) => service.search(root, { query: text }),
  pack: (service, root, text) => service.generateContext(root, { task: text, maxTokens: 2000 }),
  refs: (service, root) => service.getReferences(root, { target: "part7x1" }),
  grep: (service, root) => service.grep(root, { pattern: "part7x1(" }),
};

function modules(count: number) {
  const one = (at) =>
    `import { part${at + 1}x1 } from "./part${at + 1}";\n\n${functions(`part${at}x`, 8)}export const alpha${at} = part${at + 1}x1(1);\n`;
  return Object.fromEntries(Array.from({ length: count }, (_, at) => [`src/part${at}.ts`, one(at)]));
}

/** What a call does before it replies. */
async function workOf(service, root, call) {
  const parsed = async () => (await service.getMetrics(root)).filesParsed;
  const before = await parsed();
  const stages = [];
  const spies = Object.fromEntries(
    ["openSync", "readSync", "writeSync"].map((name) => [name, vi.spyOn(fs, name)]),
  );
  syncBuiltinESMExports();
  const restore = () => {
    for (const spy of Object.values(spies)) spy.mockRestore();
    syncBuiltinESMExports();
  };
  onTestFinished(restore);
  const watching = new Proxy(service, {
    get: (target, name) => (workspace, request) =>
      target[name](workspace, request, { onProgress: ({ stage }) => stages.push(stage) }),
  });
  await call(watching, root, TASK);
  const opened = spies.openSync.mock.calls.filter(
    ([path]) => String(path).startsWith(root) && !String(path).includes(".git"),
  );
  const work = {
    sourceFiles: opened.length,
    reads: spies.readSync.mock.calls.length,
    writes: spies.writeSync.mock.calls.length,
  };
  restore();
  return {
    ...work,
    parsed: (await parsed()) - before,
    linked: stages.filter((stage) => stage === "linking").length,
  };
}

test("a query of a complete index parses, links and writes nothing, and reads no more in a larger repository", async () => {
  useSynonyms();
  const works = [];
  for (const count of [400, 1200]) {
    const [home, { root }] = [tempFolder(), repository().commit(modules(count))];
    const indexing = newService({ home });
    await indexing.index(root);
    await indexing.close();
    // Another service, which has nothing in memory but the list of files.
    const service = newService({ home });
    await service.search(root, { query: "nothing" });
    const work = {};
    for (const [name, call] of Object.entries(CALLS)) work[name] = await workOf(service, root, call);
    works.push(work);
  }
  for (const name of Object.keys(CALLS)) {
    const [small, large] = works.map((work) => work[name]);
    for (const work of [small, large]) {
      expect(work, name).toMatchObject({ parsed: 0, linked: 0, writes: 0 });
      expect(work.sourceFiles, name).toBeLessThanOrEqual(25);
      expect(work.reads, name).toBeLessThan(800);
    }
    expect(large.reads, name).toBeLessThan(small.reads * 1.5 + 100);
  }
  expect(works[1].search.reads).toBeGreaterThan(0);
});

test("an edit inside a function parses and links that file alone", async () => {
  const [service, workspace] = [newService(), repository().commit(modules(30))];
  await service.index(workspace.root);
  workspace.write({ "src/part7.ts": modules(30)["src/part7.ts"].replace("> 100", "> 200") });
  const work = await workOf(service, workspace.root, CALLS.search);
  expect(work).toMatchObject({ parsed: 1, linked: 1 });
  expect(work.writes).toBeGreaterThan(0);
});
