import { expect, onTestFinished, test, vi } from "vitest";
import { LocalCorpus } from "../../src/indexer/local-corpus.js";
import {
  releaseRegexThread,
  stopSpareRegexThread,
  takeRegexThread,
} from "../../src/queries/grep/spare-thread.js";
import { folder, functions, newService } from "../support/workspace.js";

test("a task's pack loads no outline of a ranked file that is far from being shown", async () => {
  const weak = Array.from({ length: 30 }, (_, at) => [
    `misc/m${at}.ts`,
    `// upload\n${functions(`m${at}x`, 20)}`,
  ]);
  const { root } = folder({ "upload.ts": "export function retryUpload() {}\n", ...Object.fromEntries(weak) });
  const service = newService();
  await service.index(root);
  const spy = vi.spyOn(LocalCorpus.prototype, "outlines");
  onTestFinished(() => spy.mockRestore());
  const { metadata } = await service.generateContext(root, {
    task: "retryUpload",
    maxTokens: 2000,
    explain: true,
  });
  expect(metadata.ranking?.length).toBe(31);
  expect([...new Set(spy.mock.calls.flatMap(([files]) => files.map(({ path }) => path)))]).toEqual([
    "upload.ts",
  ]);
});

test("an open service sees an edit of .gitattributes", async () => {
  const workspace = folder({ "a.ts": "export const a = 1;\n", "b.ts": "export const b = 1;\n" });
  const service = newService();
  const collapsedWith = async (attributes: string) => {
    workspace.write({ ".gitattributes": attributes });
    return (await service.generateContext(workspace.root, {})).metadata.omitted;
  };
  expect(await collapsedWith("a.ts linguist-generated\n")).toEqual([{ path: "a.ts", reason: "generated" }]);
  expect(await collapsedWith("[b].t? linguist-vendored\n")).toEqual([{ path: "b.ts", reason: "vendored" }]);
});

test("an open service sees edits of a manifest and of an entry's re-exports", async () => {
  const workspace = folder({
    "package.json": '{ "name": "shop", "main": "front.ts" }',
    "front.ts": "export const front = 1;\n",
    "cart.ts": "export function addItem() {}\n",
  });
  const service = newService();
  const scoreIn = async (asked) =>
    (await asked.getCodeMap(workspace.root, { files: ["cart.ts"] })).functions[0].importanceScore;
  const hidden = await scoreIn(service);
  workspace.write({ "front.ts": 'export * from "./cart.js";\n' });
  expect(await scoreIn(service)).toBe(hidden + 25);
  workspace.write({ "package.json": '{ "name": "shop", "main": "gone.ts" }' });
  expect(await scoreIn(service)).toBe(hidden);
});

test("one regex thread waits for the next request, and requests at once do not share it", async () => {
  onTestFinished(stopSpareRegexThread);
  const [first, second] = [takeRegexThread(), takeRegexThread()];
  expect(second).not.toBe(first);
  for (const thread of [first, second]) {
    await thread.run({ pattern: { text: "a+", regex: true, ignoreCase: false } });
    await releaseRegexThread(thread);
  }
  expect([first.isStarted, second.isStarted]).toEqual([true, false]);
  expect(takeRegexThread()).toBe(first);
  await first.run({ pattern: { text: "B", regex: false, ignoreCase: true } });
  expect(await first.run({ haystacks: [{ text: "aa\nb\n" }], limit: 5 })).toEqual([[2]]);
  await releaseRegexThread(first);
});
