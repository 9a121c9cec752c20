import { expect, test } from "vitest";
import { errorFrom, failureFrom } from "../../src/core/thread.js";
import { folder, newService } from "../support/workspace.js";

const FILES = { "src/upload.ts": "export function retry() {}\nretry();\nretry();\n" };

test("a warning's code and remedy stand beside its text", async () => {
  const [{ root }, service] = [folder(FILES), newService()];
  const advice = "Raise --limit, narrow the search, or list the files with -l.";
  const message = "Stopped after 1 matching line, before src/upload.ts:2.";
  expect(await service.grep(root, { pattern: "retry", limit: 1 })).toMatchObject({
    warnings: [`${message} ${advice}`],
    notices: [{ code: "too_many_matches", message, remedy: { action: "narrow_search", advice } }],
  });
  const { notices } = await service.search(root, { query: "retry", filters: { directories: ["srcc"] } });
  expect(notices).toMatchObject([{ code: "empty_filter", remedy: { action: "use_folder", value: "src" } }]);
  expect(await service.grep(root, { pattern: "retry" })).not.toHaveProperty("notices");
});

test("an error keeps its remedy, and its hint once, on the way from another process", async () => {
  const error = await newService()
    .show(folder(FILES).root, { targets: ["nothingLikeIt"] })
    .catch((thrown) => thrown);
  const { hint, generalHint, remedy } = errorFrom(structuredClone(failureFrom(error)));
  expect([hint, `${generalHint} ${remedy.advice}`]).toEqual([error.hint, error.hint]);
  expect(generalHint).not.toContain("repobrief");
});
