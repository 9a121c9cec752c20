import { readdirSync } from "node:fs";
import { createTRPCClient, httpBatchLink } from "@trpc/client";
import { expect, test, vi } from "vitest";
import { Run } from "../../src/core/run.js";
import { layoutOf } from "../../src/store/layout.js";
import { withWriterLock } from "../../src/store/writer-lock.js";
import { eventsIn } from "../support/events.js";
import { folder, functions, repository, tempFolder } from "../support/workspace.js";
import { serve } from "./programs.js";
import { SHOP } from "./shop.js";

const SOON = { timeout: 60_000, interval: 100 };

/** Runs a test while another process seems to be indexing the workspace, so that searches wait. */
function whileLocked(action) {
  const [home, { root }] = [tempFolder(), folder({ "a.ts": functions("step", 3) })];
  return withWriterLock(layoutOf(home, root).lock, new Run(), async () =>
    action(await serve(root, { REPOBRIEF_HOME: home })),
  );
}

async function callsReach(server, count) {
  await vi.waitFor(
    async () =>
      expect(await (await server.send("/metrics")).text()).toContain(`repobrief_calls_at_work ${count}\n`),
    SOON,
  );
}

test("fetch, the tRPC client and the event stream all see a save, and SIGTERM ends it cleanly", async () => {
  const repo = repository().commit(SHOP);
  const { url, token, headers, send, child, exit, said, env } = await serve(repo.root, {
    REPOBRIEF_TOKEN: "chosen",
  });
  expect([url, token]).toEqual([expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/), "chosen"]);
  const { context } = createTRPCClient({ links: [httpBatchLink({ url: `${url}/trpc`, headers })] });
  const events = eventsIn(await send("/api/context/events"));
  repo.write({ "src/new/refund.ts": "export function refundOrder() {}\n" });
  const [pack, found] = await Promise.all([
    send("/api/context/generate", { task: "refund an order" }).then((response) => response.json()),
    context.search.query({ query: "refundOrder", phase: "implement" }),
  ]);
  expect([pack.selectedFiles[0].path, found.results[0].path]).toEqual([
    "src/new/refund.ts",
    "src/new/refund.ts",
  ]);
  expect((await events.next()).value.changedFiles).toEqual(["src/new/refund.ts"]);
  expect((await context.indexFiles.mutate({ paths: [] })).rootHash).toBe(
    (await context.getStatus.query()).rootHash,
  );

  child.kill("SIGTERM");
  expect([await exit, (await events.next()).done, said.stderr]).toEqual([[0, null], true, ""]);
  expect([...readdirSync(`${env.REPOBRIEF_HOME}/daemon`), ...readdirSync(env.TMPDIR)]).toEqual([]);
});

test("limits are refusals with a reason, over a real connection", async () => {
  const { send, url } = await serve(folder(SHOP).root);
  const outcomeOf = async (response) => `${response.status} ${(await response.json()).error.code}`;
  expect(await outcomeOf(await send("/api/context/search", { query: "x".repeat(5e6) }))).toBe(
    "413 request_too_large",
  );
  expect(await outcomeOf(await send(`/api/context/refs?target=${"x".repeat(40_000)}`))).toBe(
    "413 request_too_large",
  );
  expect(await outcomeOf(await fetch(`${url}/api/context/status`))).toBe("401 unauthorized");
});

test("while an index is being built other requests are answered, and a client that leaves ends its work", () =>
  whileLocked(async (server) => {
    const leaving = new AbortController();
    const searches = [
      server.send("/api/context/search", { query: "step" }, { signal: leaving.signal }),
      server.send(
        "/trpc/context.search",
        { query: "step" },
        { signal: leaving.signal, headers: { ...server.headers, "content-type": "application/json" } },
      ),
    ];
    await callsReach(server, 2);
    expect((await server.send("/healthz")).status).toBe(200);
    expect((await (await server.send("/api/context/generate", { files: ["a.ts"] })).json()).text).toContain(
      "step2",
    );
    leaving.abort();
    await Promise.allSettled(searches);
    await callsReach(server, 0);
  }));

test("SIGTERM answers a request that cannot finish", () =>
  whileLocked(async (server) => {
    const search = server.send("/api/context/search", { query: "step" });
    await callsReach(server, 1);
    server.child.kill("SIGTERM");
    expect([(await search).status, await server.exit, server.said.stderr]).toEqual([503, [0, null], ""]);
  }));

test("commands use the server, and go on alone when it hangs or dies", async () => {
  const workspace = folder(SHOP);
  const { command, child, exit } = await serve(workspace.root, { REPOBRIEF_BACKGROUND: "on" });
  await vi.waitFor(
    async () =>
      expect((await command("status")).watch).toEqual({ folders: expect.any(Number), isIndexing: false }),
    SOON,
  );
  const { watch, resident } = await command("status");
  expect([watch.folders > 0, resident]).toMatchObject([true, { pid: child.pid, isServer: true }]);
  const finds = async (name) => {
    workspace.write({ "new.ts": `export function ${name}() {}\n` });
    expect((await command("search", name)).results[0].symbols).toEqual([name]);
  };
  child.kill("SIGSTOP");
  await finds("whileHung");
  child.kill("SIGKILL");
  await exit;
  await finds("afterDeath");
});
