import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { newService, repository, tempFolder } from "../support/workspace.js";

test("a copy of a repository that tracks a file too large to read can be searched", async () => {
  const original = repository({
    "a.ts": "export function retryUpload() {}\n",
    "big.bin": Buffer.alloc(11 * 1024 ** 2),
  });
  original.git("add", "-A");
  original.git("commit", "-qm", "Start");
  const copy = tempFolder();
  cpSync(original.root, copy, { recursive: true });
  const { results, skipped } = await newService().search(copy, { query: "retry upload" });
  expect(results.map(({ path }) => path)).toEqual(["a.ts"]);
  expect(skipped).toEqual([{ path: "big.bin", reason: "too large (over 10 MB)" }]);
});
