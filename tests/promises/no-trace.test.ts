import { lstatSync, readdirSync, utimesSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { newService, repository } from "../support/workspace.js";
import { fileSet, task } from "./arbitraries.js";

/** A folder's times show even a file that was made and removed again. */
function stateOf(workspace) {
  return ["", ...readdirSync(workspace.root, { recursive: true })].sort().map((path) => {
    const { size, mtimeNs, ctimeNs } = lstatSync(workspace.at(path), { bigint: true });
    return `${path} ${size} ${mtimeNs} ${ctimeNs}`;
  });
}

test("no request writes into the repository, its .git included", async () => {
  const service = newService();
  const property = fc.asyncProperty(fileSet, fileSet, task, async (committed, edited, words) => {
    const repo = repository().commit(committed).write(edited);
    // Touched files are what would make git refresh its index.
    for (const path of Object.keys(committed)) utimesSync(repo.at(path), 1000, 1000);
    const before = stateOf(repo);
    for (const ref of [undefined, "HEAD"]) {
      await service.generateContext(repo.root, { task: words, ref });
      await service.getFileMap(repo.root, { tokens: true, ref });
      await service.getCodeMap(repo.root, { ref });
    }
    await service.getChanges(repo.root, { from: "HEAD" });
    await service.index(repo.root, { force: true });
    await service.getStatus(repo.root);
    await service.clear(repo.root);
    expect(stateOf(repo)).toEqual(before);
    await service.init(repo.root);
    expect(stateOf(repo)).not.toEqual(before);
  });
  await fc.assert(property, { seed: 6, numRuns: 6 });
});
