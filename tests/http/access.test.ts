import { symlinkSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { Run } from "../../src/core/run.js";
import { bearerToken, createContextHandler } from "../../src/server.js";
import { layoutOf } from "../../src/store/layout.js";
import { withWriterLock } from "../../src/store/writer-lock.js";
import { folder, newService, stubs, tempFolder } from "../support/workspace.js";
import { served } from "./helpers.js";

test("all but /healthz needs the token", async () => {
  const { json, outcome } = served();
  const paths = [
    ...Object.keys((await json("GET /openapi.json")).paths),
    "/trpc/context.getStatus",
    "/unknown",
  ];
  for (const authorization of ["", "secret", "Bearer", "Bearer secre", "Bearer secret2", "Basic secret"]) {
    for (const path of paths)
      expect(await outcome(`GET ${path}?token=secret`, undefined, { headers: { authorization } })).toBe(
        path === "/healthz" ? "200" : "401 unauthorized",
      );
  }
  expect(await outcome("GET status", undefined, { headers: { authorization: "bearer secret" } })).toBe("200");
});

test("there is no handler without a check, and no empty token", () => {
  expect(() => createContextHandler(newService(), {})).toThrow("needs `authenticate`");
  expect(() => bearerToken("")).toThrow("empty");
});

test.each([
  [async () => ({ id: 1 }), 200],
  [async () => null, 401],
  [() => Response.redirect("http://localhost/login"), 302],
  [() => Promise.reject(new Error("the session store is down")), 500],
])("a host's own check decides (%#)", async (authenticate, status) => {
  expect((await served({ authenticate }).send("GET status")).status).toBe(status);
});

test("no workspace leads out of the roots, or tells what is there", async () => {
  const [workspace, outside] = [folder(stubs("a.ts")), folder(stubs("b.ts"))];
  symlinkSync(outside.root, workspace.at("link"));
  const { outcome, json } = served({ workspace });
  for (const path of [
    outside.root,
    outside.at("nothing"),
    "link",
    "link/nothing",
    "..",
    `${workspace.root}2`,
  ]) {
    for (const route of ["status", "events"])
      expect(await outcome(`GET ${route}?workspace=${path}`)).toBe("403 workspace_not_allowed");
  }
  expect((await json("GET status?workspace=link")).error.message).not.toContain(outside.root);
});

test.each([
  [{ host: "LOCALHOST:80" }, "200"],
  [{ host: "localhost.evil.example" }, "403 host_not_allowed"],
  [{ host: "localhost:1", origin: "http://localhost:1" }, "200"],
  [{ host: "localhost:1", origin: "http://localhost:2" }, "403 origin_not_allowed"],
  [{ origin: "null" }, "403 origin_not_allowed"],
  [{ origin: "https://ide.example" }, "200"],
])("%j is %s", async (headers, expected) => {
  const { outcome } = served({ allowedHosts: ["localhost"], allowedOrigins: ["https://ide.example"] });
  expect(await outcome("GET status", undefined, { headers })).toBe(expected);
});

test("an allowed site's browser may ask first, without the token", async () => {
  const headers = {
    origin: "https://ide.example",
    authorization: "",
    "access-control-request-headers": "authorization",
  };
  const response = await served({ allowedOrigins: [headers.origin] }).send("OPTIONS search", undefined, {
    headers,
  });
  expect([
    response.status,
    ...["origin", "headers"].map((name) => response.headers.get(`access-control-allow-${name}`)),
  ]).toEqual([204, headers.origin, "authorization"]);
});

test("what is too large is refused, without being read", async () => {
  const { outcome } = served({ limits: { bodyBytes: 1000, urlLength: 500, queryLength: 50, batchSize: 2 } });
  const endless = () => new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(100)) });
  const long = "x".repeat(51);
  for (const call of [
    ["POST search", endless()],
    ["POST /trpc/context.search", endless()],
    ["POST search", new ReadableStream(), { headers: { "content-length": "1001" } }],
    ["POST search", { query: long }],
    ["POST generate", { task: long }],
    ["POST /trpc/context.search", { query: long }],
    [`GET refs?target=${"x".repeat(500)}`],
    ["GET /trpc/context.getStatus,context.getStatus%2Ccontext.getStatus?batch=1"],
  ])
    expect(await outcome(...call)).toBe("413 request_too_large");
  expect(
    await outcome("POST /trpc/context.clearIndex", "", {
      headers: { "content-type": "multipart/form-data" },
    }),
  ).toBe("415 unsupported_media_type");
});

test("past the limit a call is refused at once, and a client that leaves frees its place", async () => {
  const home = tempFolder();
  const { workspace, send, outcome } = served({ home, limits: { concurrentCalls: 1 } });
  // A search waits for as long as someone else is indexing.
  await withWriterLock(layoutOf(home, workspace.root).lock, new Run(), async () => {
    const leaving = new AbortController();
    const waiting = send("POST search", { query: "upload" }, { signal: leaving.signal });
    await vi.waitFor(
      async () => expect(await (await send("GET /metrics")).text()).toContain("repobrief_calls_at_work 1"),
      30_000,
    );
    for (const line of ["GET status", "GET /trpc/context.getStatus"])
      expect(await outcome(line)).toBe("429 too_busy");
    expect(await outcome("GET /healthz")).toBe("200");
    leaving.abort();
    expect((await waiting).status).toBe(499);
    expect(await outcome("POST generate", { files: ["src/main.ts"] })).toBe("200");
  });
});
