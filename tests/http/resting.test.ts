import { rmSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { Supervisor } from "../../src/daemon/supervisor.js";
import { startServer } from "../../src/http/standalone.js";
import { eventsIn } from "../support/events.js";
import { folder, repository, stubs } from "../support/workspace.js";
import { FILES } from "./helpers.js";

const SOON = { timeout: 60_000, interval: 50 };

async function start({ root }) {
  const server = await startServer({ roots: [root], port: 0, restAfterMs: 0, warn: expect.fail });
  onTestFinished(() => server.stop());
  const send = (path, method = "GET", body?) =>
    fetch(server.url + path, {
      method,
      headers: { authorization: `Bearer ${server.token}` },
      body: JSON.stringify(body),
    });
  /** It asks as a monitor does, which must neither keep the service awake nor wake it. */
  const rested = () =>
    vi.waitFor(async () => {
      const metrics = await (await send("/metrics")).text();
      expect(metrics).toContain("repobrief_heap_bytes 0\n");
      return metrics;
    }, SOON);
  return { send, rested };
}

test("a subscriber hears of exactly what changes while the service rests", async () => {
  const repo = repository().commit(FILES);
  const { send, rested } = await start(repo);
  const events = eventsIn(await send("/api/context/events"));
  await rested();
  repo.write(stubs("src/new/a.ts"));
  rmSync(repo.at("src/main.ts"));
  expect((await events.next()).value.changedFiles).toEqual(["src/main.ts", "src/new/a.ts"]);
  await rested();
  repo.commit({});
  expect((await events.next()).value.changedFiles).toEqual([]);
});

test("the working set and the totals outlast a rest, and unsaved text still lapses with a save", async () => {
  const workspace = folder(stubs("a.ts", "b.ts"));
  const { send, rested } = await start(workspace);
  const unsaved = ["a.ts", "b.ts"].map((path) => ({ path, text: `// draft of ${path}` }));
  await send("/api/context/working-set", "PUT", { unsaved });
  await send("/api/context/search", "POST", { query: "draft" });
  expect(await rested()).toMatch(/^repobrief_searches_total\{.*\} 1$/m);
  workspace.write({ "b.ts": "// saved b.ts" });
  const { text } = await (await send("/api/context/generate", "POST", {})).json();
  expect(text.match(/(draft of|saved) \w\.ts/g)).toEqual(["draft of a.ts", "saved b.ts"]);
});

test("a workspace that a command has searched is indexed when it changes during a rest", async () => {
  const workspace = folder(FILES);
  const supervisor = new Supervisor({ watch: true, cwd: workspace.root, restAfterMs: 0 });
  onTestFinished(() => supervisor.service.close());
  const call = (method, request?) =>
    supervisor.perform({ type: "call", call: { method, workspace: workspace.root, request } });
  const runs = (isRunning) =>
    vi.waitFor(() => expect(supervisor.vitals.residentBytes > 0).toBe(isRunning), SOON);
  await call("search", { query: "total" });
  await runs(true);
  await runs(false);
  workspace.write(stubs("b.ts"));
  await runs(true);
  await runs(false);
  expect(await call("getStatus")).toMatchObject({ state: "current" });
});
