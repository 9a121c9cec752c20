import { expect, test } from "vitest";
import { folder, newService, packOf, stubs } from "../support/workspace.js";

const filler = (count: number) => Array.from({ length: count }, (_, id) => `{"id":${id},"name":"🚀"}`).join();
const line = (count: number) => `[${filler(count)},{"name":"zanzibar quota"},${filler(count)}]`;
const task = "zanzibar quota";

test.each([
  ["a file of one line, over 1 MB", line(22_000), 1, {}],
  ["a long line between short ones", `first\n${line(3000)}\nlast\n`, 2, {}],
  ["a small budget", line(300), 1, { maxTokens: 400 }],
  ["a named file", line(3000), 1, { files: ["data.txt"] }],
  ["a pack that has another file already", line(3000), 1, { files: ["a.ts"] }],
])("the part around a task's only match is shown, for %s", async (_name, text, number, request) => {
  const pack = await packOf(folder({ "data.txt": text, ...stubs("a.ts") }), { task, ...request });
  const shown = pack.selectedFiles.find(({ path }) => path === "data.txt");
  expect(shown).toMatchObject({
    whole: false,
    content: expect.stringMatching(/\.\.\..+zanzibar quota.+\.\.\.\n/),
  });
  expect(pack.text).toContain(shown.content);
  expect(pack.text.isWellFormed()).toBe(true);
  expect(pack.metadata.warnings.join()).toContain(`data.txt:${number} is too long for the budget`);
});

test("a search gives the part around the match too", async () => {
  const { results, warnings } = await newService().search(folder({ "data.txt": line(3000) }).root, {
    query: task,
  });
  expect(results).toMatchObject([
    { id: "data.txt:1-1", content: expect.stringMatching(/\.\.\..+zanzibar quota/) },
  ]);
  expect(warnings.join()).toContain("data.txt:1 is too long for the budget");
});

test("a long line that fits is shown whole", async () => {
  const { selectedFiles } = await packOf(folder({ "data.txt": line(100) }), { task });
  expect(selectedFiles).toMatchObject([{ whole: true, content: line(100) }]);
});
