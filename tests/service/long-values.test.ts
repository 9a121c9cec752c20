import { expect, test } from "vitest";
import { newService, repository, stubs } from "../support/workspace.js";

const long = "a/".repeat(100_000);

test.each([
  ["generateContext", { ref: long }],
  ["search", { query: "a", ref: long }],
  ["getReferences", { target: "a", ref: long }],
  ["explainPath", { path: "a.ts", ref: long }],
  ["buildReview", { base: long }],
  ["buildReview", { commit: long }],
  ["getChanges", { from: long }],
  ["getChanges", { from: "HEAD", to: long }],
  ["generateContext", { outputFile: long }],
  ["buildImplementation", { taskFile: long }],
  ["buildIssue", { issueFile: long }],
])("%s refuses a revision or a path of 200,000 characters (%#)", async (method, request) => {
  await expect(newService()[method](repository().commit(stubs("a.ts")).root, request)).rejects.toMatchObject({
    code: "invalid_request",
    message: expect.stringContaining("at most"),
  });
});
