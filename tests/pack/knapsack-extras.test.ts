import { expect, onTestFinished, test, vi } from "vitest";
import { Knapsack } from "../../src/pack/plan/knapsack/knapsack.js";
import { folder, functions, packOf } from "../support/workspace.js";

test("an extra competes with its value, and its file carries its reason", async () => {
  const workspace = folder({
    "upload.ts": "export function retryUpload() {}\n",
    "models.ts": `// upload\n${functions("model", 300)}`,
  });
  const start = Knapsack.start;
  const spy = vi.spyOn(Knapsack, "start").mockImplementation(async (brief, ranker) => {
    const [ranked] = await ranker.best({ limit: 1, acceptsFile: ({ path }) => path === "models.ts" });
    return start(brief, ranker, [{ ranked, chunk: ranked.chunks[70], reason: "a data model", value: 0.2 }]);
  });
  onTestFinished(() => spy.mockRestore());
  const { selectedFiles } = await packOf(workspace, { task: "retryUpload", maxTokens: 2000 });
  const [{ chunk }] = (await spy.mock.results[0].value).extras;
  expect(selectedFiles).toMatchObject([
    { path: "upload.ts" },
    { path: "models.ts", reasons: expect.arrayContaining(["a data model"]) },
  ]);
  expect(selectedFiles[1].ranges).toContainEqual({ startLine: chunk.startLine, endLine: chunk.endLine });
});
