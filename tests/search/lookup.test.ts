import { expect, test } from "vitest";
import { folder, newService } from "../support/workspace.js";

const FILES = {
  "CHANGES.md": "Renamed uploadRetry.\n",
  "queue.ts": "export function retryUpload() {}\n",
  "main.ts": "import { retryUpload } from './queue';\nretryUpload();\n",
  "upload.ts": "// retry the upload\nexport function upload() {}\n",
};

test.each([
  [{ query: "retryUpload" }, ["queue.ts", "main.ts"]],
  [{ query: "`retry_upload()`" }, ["queue.ts", "main.ts"]],
  [{ query: "retryUpload", limit: 1000 }, expect.arrayContaining(["upload.ts"])],
  [{ query: "retry upload" }, expect.arrayContaining(["upload.ts"])],
  [{ query: "uploadRetry" }, expect.arrayContaining(["upload.ts"])],
  [{ query: "retryUpload", excludePatterns: ["queue.ts"] }, ["main.ts"]],
  [{ query: "retryUpload", excludePatterns: ["queue.ts", "main.ts"] }, expect.arrayContaining(["upload.ts"])],
])("%j is a lookup only if it is one name that the code in scope has", async (request, paths) => {
  const { results } = await newService().search(folder(FILES).root, request);
  expect([...new Set(results.map(({ path }) => path))]).toEqual(paths);
});
