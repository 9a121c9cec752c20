import { expect, onTestFinished, test, vi } from "vitest";
import { Run } from "../../src/core/run.js";
import { HASTE, HASTE_LASTS_MS } from "../../src/indexer/first-answer/haste.js";
import { ownCodeFirst } from "../../src/indexer/order.js";
import { runtimeOf } from "../../src/service/context-service.js";
import { FileTable } from "../../src/snapshot/file-table.js";
import { withDatabase } from "../../src/store/database.js";
import { layoutOf } from "../../src/store/layout.js";
import { packOutline } from "../../src/store/packed-outline.js";
import { withWriterLock } from "../../src/store/writer-lock.js";
import { saveArtifacts } from "../../src/store/writes.js";
import { WorkingTree } from "../../src/workspace/working-tree.js";
import { folder, newService, tempFolder } from "../support/workspace.js";

const TASK = "retry a failed upload";
const FILES = {
  ".ai/context.yaml": "parsing: { waitForMB: 0.0001 }",
  "src/send.ts": "import { backOff } from './wait';\nexport function retryUpload() {\n  backOff();\n}\n",
  "src/wait.ts": "export function backOff() {\n  // Waits after a failed call.\n}\n",
  "lib/old.ts": Buffer.from("\ufeff// Retries a failed upload, the old way.\n", "utf16le"),
  ...Object.fromEntries(
    Array.from({ length: 60 }, (_, at) => [
      `other/part${at}.ts`,
      `export const colour${at} = "shade ${at}";\n`,
    ]),
  ),
};

const idle = (options = {}) => newService({ background: "off", ...options });
const pathsOf = ({ results }) => results.map(({ path }) => path);

test("a first task parses only the likely files, says so, and ranks them as the whole index does", async () => {
  const [service, { root }] = [idle(), folder(FILES)];
  const first = await service.search(root, { query: TASK });
  expect(first.index).toBe("partial");
  expect(first.warnings).toEqual([
    expect.stringContaining("lib/old.ts (read as utf-16)"),
    "The index is not complete, so this answer comes from the 3 likeliest of 64 files. `repobrief index` finishes it.",
  ]);
  expect((await service.getMetrics(root)).filesParsed).toBe(3);

  await service.index(root);
  const later = await service.search(root, { query: TASK });
  expect([later.index, later.warnings]).toEqual(["complete", [first.warnings[0]]]);
  expect(pathsOf(first)).toEqual(pathsOf(later));
  expect(pathsOf(first).toSorted()).toEqual(["lib/old.ts", "src/send.ts", "src/wait.ts"]);
  expect(first.results[0].score).toBeCloseTo(later.results[0].score, 0);
});

test("a first scan of some size counts the task's words, so that its later files are read once", async () => {
  const { root } = folder({ ...FILES, "a/filler.txt": "filler words\n".repeat(330_000) });
  const read = vi.spyOn(WorkingTree.prototype, "readUnchecked");
  onTestFinished(() => read.mockRestore());
  const service = idle();
  const first = await service.search(root, { query: TASK });
  expect(read.mock.calls.map(([{ path }]) => path)).toEqual([".ai/context.yaml"]);
  // The second search has no scan, so it reads every file.
  const second = await service.search(root, { query: TASK });
  expect(read).toHaveBeenCalledTimes(1 + 65);
  expect([first.index, first.results.length]).toEqual(["partial", 3]);
  expect(first.results).toEqual(second.results);
});

test("a first pack keeps to its budget, follows imports, and has the named files", async () => {
  const { text, metadata, selectedFiles } = await idle().generateContext(folder(FILES).root, {
    task: TASK,
    files: ["other/part7.ts"],
    maxTokens: 600,
  });
  expect(metadata.index).toBe("partial");
  expect(metadata.totalTokens).toBeLessThanOrEqual(600);
  expect(selectedFiles.map(({ path }) => path)).toEqual(
    expect.arrayContaining(["other/part7.ts", "src/send.ts"]),
  );
  expect(text).toContain("function backOff");
});

test.each([
  [{ query: TASK, filters: { directories: ["lib"] } }, ["lib/old.ts"]],
  [{ query: "retryUpload" }, ["src/send.ts"]],
  [{ query: "colour17", phase: "implement" }, expect.arrayContaining(["other/part17.ts"])],
  [{ query: "zzyzx" }, []],
])("a first search for %j finds %j", async (request, paths) => {
  expect(pathsOf(await idle().search(folder(FILES).root, request))).toEqual(paths);
});

test("it sees an edit and no ignored file, and does not wait for whoever is indexing", async () => {
  const [home, workspace] = [tempFolder(), folder(FILES)];
  const service = idle({ home });
  await service.search(workspace.root, { query: TASK });
  workspace
    .write({ ".aiignore": "lib/", "other/part3.ts": "// Retry every failed upload.\n" })
    .remove("src/wait.ts");
  const reply = await withWriterLock(layoutOf(home, workspace.root).lock, new Run(), () =>
    service.search(workspace.root, { query: TASK }),
  );
  expect(pathsOf(reply).toSorted()).toEqual(["other/part3.ts", "src/send.ts"]);
});

test("the background finishes the index", async () => {
  vi.stubEnv("REPOBRIEF_BACKGROUND", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  const [service, { root }] = [newService(), folder(FILES)];
  expect((await service.search(root, { query: TASK })).warnings.join()).toContain(
    "being finished in the background",
  );
  await vi.waitFor(async () => expect((await service.search(root, { query: TASK })).index).toBe("complete"), {
    timeout: 20_000,
  });
  expect((await service.getStatus(root)).state).toBe("current");
});

test("a failure in the background is told by status and by partial answers, until a run ends well", async () => {
  vi.stubEnv("REPOBRIEF_BACKGROUND", "");
  onTestFinished(() => void vi.unstubAllEnvs());
  const [home, { root }] = [tempFolder(), folder(FILES)];
  const service = newService({ home });
  await service.index(root, { files: ["other/part1.ts"] });
  // Only the linking of all files reads this outline.
  const alter = (sql) => withDatabase(layoutOf(home, root).artifacts, (artifacts) => artifacts.exec(sql));
  const data = packOutline({ chunks: [] });
  const shapeless = `x'${Buffer.from(data).toString("hex")}'`;
  withDatabase(layoutOf(home, root).artifacts, (artifacts) => {
    const rows = artifacts.all("SELECT key FROM file_cache").map(({ key }) => ({ key, data }));
    saveArtifacts(artifacts, rows, [], 0);
  });
  await service.search(root, { query: TASK });
  const told = expect.arrayContaining([expect.stringMatching(/background failed: .* Run `repobrief index`/)]);
  await vi.waitFor(async () => expect((await service.getStatus(root)).warnings).toEqual(told), {
    timeout: 20_000,
  });
  await service.close();

  const later = idle({ home });
  expect((await later.search(root, { query: TASK })).warnings).toEqual(told);
  alter(`DELETE FROM file_cache WHERE data = ${shapeless}`);
  await later.index(root);
  expect((await later.getStatus(root)).warnings).toEqual([]);
});

test("with the words indexed and the links not, only the best files are linked", async () => {
  const [service, { root }] = [idle(), folder(FILES)];
  await service.index(root, { files: ["other", "src", "lib"] });
  expect((await service.search(root, { query: TASK })).warnings.join()).toContain(
    "3 likeliest of 64 files were linked",
  );
  // Who uses a symbol is never answered in part.
  expect((await service.getReferences(root, { target: "backOff" })).references).not.toEqual([]);
  expect((await service.search(root, { query: TASK })).index).toBe("complete");
});

/** Some 1.9 MB of notes, all of which have a word of the task. */
const LARGER = {
  "src/send.ts": FILES["src/send.ts"],
  ...Object.fromEntries(
    Array.from({ length: 120 }, (_, at) => [
      `upload/n${at}.txt`,
      `An upload, part ${at}.\n${"Some other words.\n".repeat(900)}`,
    ]),
  ),
};

function hurried(haste, options) {
  const service = idle(options);
  runtimeOf(service).haste = { ...HASTE, ...haste };
  return service;
}

const sampleSizeOf = ({ warnings }) => Number(/the (\d+) likeliest/.exec(warnings.join())?.[1]);

test("in a hurry, the sample grows only while there is time, and few other files are parsed", async () => {
  const { root } = folder(LARGER);
  const slow = hurried({ parsingMs: 0 });
  const least = await slow.search(root, { query: TASK, limit: 100 });
  expect([least.index, sampleSizeOf(least), pathsOf(least)[0]]).toEqual(["partial", 20, "src/send.ts"]);
  expect((await slow.getMetrics(root)).filesParsed).toBeLessThanOrEqual(20 + 2 * 12);
  const most = await hurried({ parsingMs: 600_000 }).search(root, { query: TASK });
  expect(sampleSizeOf(most)).toBeGreaterThan(40);
});

test.each([
  ["a library call", () => idle(), LARGER],
  ["a small workspace", () => hurried(), { "src/send.ts": FILES["src/send.ts"] }],
  [
    "a wait that the user chose",
    () => hurried(),
    { ...LARGER, ".ai/context.yaml": "parsing: { waitForMB: 9 }" },
  ],
])("%s gets the complete answer", async (_, service, files) => {
  expect((await service().search(folder(files).root, { query: TASK })).index).toBe("complete");
});

test("if nothing finishes the index behind a hurried answer, a later task does", async () => {
  let now = Date.now();
  const [service, { root }] = [hurried({}, { clock: { now: () => now } }), folder(LARGER)];
  const indexAfter = async (ms) => {
    now += ms;
    return (await service.search(root, { query: TASK })).index;
  };
  expect([await indexAfter(0), await indexAfter(1000), await indexAfter(HASTE_LASTS_MS)]).toEqual([
    "partial",
    "partial",
    "complete",
  ]);
});

test("where only a file too large for a sample matches, a first answer parses it", async () => {
  const { root } = folder({ ...FILES, "log.txt": `${"Some other words.\n".repeat(50_000)}zzyzx\n` });
  expect(pathsOf(await idle().search(root, { query: "zzyzx" }))).toEqual(["log.txt"]);
});

test("vendored, generated and minified files are indexed last", () => {
  const paths = ["api.pb.go", "js/chart.bundle.js", "src/cart.ts", "vendor/lib/a.go", "web/main.ts"];
  const table = new FileTable(paths.map((path) => ({ repo: "", path })));
  expect(ownCodeFirst(table, [...paths.keys()])).toEqual([2, 4, 0, 1, 3]);
});
