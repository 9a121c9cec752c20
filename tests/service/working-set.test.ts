import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folder, functions, newService, repository } from "../support/workspace.js";

const DRAFT = "export function draftedName() {}\n";

test("unsaved text stands in for its file until that is saved", async () => {
  const [repo, service] = [repository().commit({ "a.ts": "export const saved = 1;\n" }), newService()];
  const textOf = async (request = {}) =>
    (await service.generateContext(repo.root, { files: ["a.ts"], ...request })).selectedFiles[0].content;
  await service.setWorkingSet(repo.root, { unsaved: [{ path: repo.at("a.ts"), text: DRAFT }] });
  expect(await service.search(repo.root, { query: "draftedName" })).toMatchObject({
    results: [{ content: DRAFT }],
    unsavedFiles: ["a.ts"],
  });
  expect(await textOf()).toBe(DRAFT);
  for (const request of [{ useWorkingSet: false }, { ref: "HEAD" }])
    expect(await textOf(request)).toBe(readFileSync(repo.at("a.ts"), "utf8"));
  repo.write({ "a.ts": "// by a formatter\n" });
  expect(await textOf()).toBe("// by a formatter\n");
  repo.git("checkout", "a.ts");
  expect(await textOf()).toContain("saved = 1");
});

test("unsaved text obeys the rules, and the next working set replaces it", async () => {
  const [{ root }, service] = [folder({ ".aiignore": "private/", "src/a.ts": "" }), newService()];
  const unsaved = ["new/b.ts", "private/c.ts", ".env", "src", "../outside.ts"].map((path) => ({
    path,
    text: DRAFT,
  }));
  const { unsavedFiles, warnings } = await service.setWorkingSet(root, { unsaved });
  expect([unsavedFiles, warnings.length]).toEqual([["new/b.ts"], 4]);
  expect((await service.grep(root, { pattern: "draftedName" })).files).toEqual(["new/b.ts"]);
  await service.setWorkingSet(root, {});
  expect((await service.grep(root, { pattern: "draftedName" })).files).toEqual([]);
});

test("open files and the cursor sway the ranking", async () => {
  const [{ root }, service] = [
    folder({ "a.ts": functions("step", 40), "b.ts": functions("step", 40) }),
    newService(),
  ];
  const best = async () => (await service.search(root, { query: "doubled input" })).results[0];
  expect((await best()).path).toBe("a.ts");
  const reply = await service.setWorkingSet(root, {
    openFiles: ["b.ts"],
    cursor: { path: "b.ts", line: 200, column: 3 },
  });
  expect(reply.openFiles).toEqual(["b.ts:200"]);
  const { path, startLine, endLine } = await best();
  expect([path, startLine <= 200 && 200 <= endLine]).toEqual(["b.ts", true]);
});
