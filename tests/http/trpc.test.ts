import { createTRPCClient, httpBatchLink } from "@trpc/client";
import { expect, test } from "vitest";
import { contextRouter } from "../../src/server.js";
import { folder, newService, stubs } from "../support/workspace.js";
import { served } from "./helpers.js";

function clientOf({ token = "secret", ...link } = {}) {
  const { handle } = served({ basePath: "/brief/" });
  const options = {
    url: "http://localhost/brief/trpc",
    headers: { authorization: `Bearer ${token}` },
    ...link,
  };
  return createTRPCClient({
    links: [httpBatchLink({ ...options, fetch: (...args) => handle(new Request(...args)) })],
  }).context;
}

test.each([{}, { methodOverride: "POST" }])("every procedure answers a client with %j", async (link) => {
  const context = clientOf(link);
  expect(await context.indexFiles.mutate({ paths: ["src/upload.ts"], force: true })).toMatchObject({
    files: 1,
    parsed: 1,
  });
  const [found, status, pack] = await Promise.all([
    context.search.query({
      query: "retry upload",
      phase: "implement",
      tokenBudget: 500,
      filters: { fileTypes: ["ts"] },
    }),
    context.getStatus.query(),
    context.generate.query({ files: ["src/main.ts"] }),
  ]);
  expect([found.results[0].path, status.files, pack.metadata.fileCount]).toEqual(["src/upload.ts", 2, 1]);
  await context.clearIndex.mutate();
  expect((await context.getStatus.query()).state).toBe("empty");
});

test("an error has tRPC's code, ours and the hint, and spoils no other call of its batch", async () => {
  const context = clientOf();
  const [wrong, missing, fine] = await Promise.allSettled([
    context.search.query({ query: "a", tokenBuget: 1 }),
    context.generate.query({ files: ["nothing.ts"] }),
    context.getStatus.query(),
  ]);
  expect(wrong.reason.data).toEqual({
    code: "BAD_REQUEST",
    httpStatus: 400,
    path: "context.search",
    reason: "invalid_request",
    hint: "Did you mean tokenBudget?",
  });
  expect(missing.reason.data).toMatchObject({ code: "NOT_FOUND", reason: "path_not_found" });
  expect(fine.value.files).toBe(2);
  await expect(clientOf({ token: "wrong" }).getStatus.query()).rejects.toMatchObject({
    data: { code: "UNAUTHORIZED" },
  });
});

test("a host's context keeps a caller to its own workspace", async () => {
  const tenants = folder(stubs("ann/src/a.ts", "bob/b.ts"));
  const caller = contextRouter.createCaller({
    service: newService({ roots: [tenants.root] }),
    workspace: tenants.at("ann"),
  });
  expect((await caller.getStatus()).workspace).toBe(tenants.at("ann"));
  expect((await caller.getStatus({ workspace: "src" })).workspace).toBe(tenants.at("ann/src"));
  for (const workspace of ["../bob", tenants.at("bob")])
    await expect(caller.getStatus({ workspace })).rejects.toMatchObject({ code: "FORBIDDEN" });
});
