import { expect, onTestFinished, test } from "vitest";
import { startServer } from "../../src/http/standalone.js";
import { folder } from "../support/workspace.js";
import { FILES, served } from "./helpers.js";

const ANONYMOUS = { headers: { authorization: "" } };

test("a host serves the page only on request, and then its files alone need no token", async () => {
  expect(await served().outcome("GET /")).toBe("404 route_not_found");
  const { send, outcome } = served({ page: true, basePath: "/brief" });
  const page = await send("GET /brief/", undefined, ANONYMOUS);
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
  const files = Array.from((await page.text()).matchAll(/(?:src|href)="(.*?)"/g), ([, path]) => path);
  const typeOf = async (path) =>
    (await send(`GET /brief/${path}`, undefined, ANONYMOUS)).headers.get("content-type").split(";")[0];
  expect((await Promise.all(files.map(typeOf))).sort()).toEqual([
    "image/svg+xml",
    "text/css",
    "text/javascript",
  ]);
  for (const path of ["assets/..%2f..%2findex.js", "trpc/page.getRoots", "trpc/page.getFolder"])
    expect(await outcome(`GET /brief/${path}`, undefined, ANONYMOUS)).toBe("401 unauthorized");
});

test("the code in a link for the browser is no token, and can be traded for it once", async () => {
  const server = await startServer({ roots: [folder(FILES).root], port: 0, warn: expect.unreachable });
  onTestFinished(server.stop);
  const post = (path, secret) =>
    fetch(server.url + path, { method: "POST", headers: { authorization: `Bearer ${secret}` } });
  expect((await post("/sign-in", "guess")).status).toBe(401);
  const code = new URL(server.linkForOnce()).hash.replace("#code=", "");
  expect([
    (await post("/sign-in", "guess")).status,
    (await post("/api/context/invalidate", code)).status,
  ]).toEqual([401, 401]);
  expect(await (await post("/sign-in", code)).json()).toEqual({ token: server.token });
  expect((await post("/sign-in", code)).status).toBe(401);
});
