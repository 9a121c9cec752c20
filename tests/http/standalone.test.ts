import { readdirSync } from "node:fs";
import { get } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { defaultHome } from "../../src/config/places.js";
import { commandService } from "../../src/daemon/command-service.js";
import { daemonFolder } from "../../src/daemon/note.js";
import { startServer } from "../../src/http/standalone.js";
import { useEnvironment } from "../semantic/helpers.js";
import { eventsIn } from "../support/events.js";
import { folder, stubs } from "../support/workspace.js";
import { FILES } from "./helpers.js";

async function start(workspace, options = {}) {
  const warnings = [];
  const server = await startServer({
    roots: [workspace.root],
    port: 0,
    warn: (message) => warnings.push(message),
    ...options,
  });
  onTestFinished(() => server.stop());
  const send = (route, init = {}) =>
    fetch(`${server.url}/api/context/${route}`, {
      headers: { authorization: `Bearer ${server.token}` },
      ...init,
    });
  return { ...server, send, warnings };
}

function command(root) {
  useEnvironment({ REPOBRIEF_BACKGROUND: "on" });
  const service = commandService(root, { warn: (message) => expect.fail(message) });
  onTestFinished(() => service.close());
  return { service, usesServer: async () => (await service.getStatus(root)).watch.folders > 0 };
}

test("it answers to its own names only, and a stop ends its streams", async () => {
  const workspace = folder(FILES);
  const { url, send, stop, warnings } = await start(workspace, { allowedHosts: ["brief.example"] });
  const statusAs = (host) =>
    new Promise((resolve) =>
      get(`${url}/healthz`, { headers: { host } }, (reply) => resolve(reply.resume().statusCode)),
    );
  expect(await Promise.all(["localhost:1", "brief.example", "evil.example"].map(statusAs))).toEqual([
    200, 200, 403,
  ]);
  const events = eventsIn(await send("events"));
  workspace.write(stubs("b.ts"));
  expect((await events.next()).value.changedFiles).toEqual(["b.ts"]);
  await stop();
  expect([(await events.next()).done, warnings, readdirSync(daemonFolder(defaultHome()))]).toEqual([
    true,
    [],
    [],
  ]);
});

test("with polling, changes are still told", async () => {
  const workspace = folder(FILES);
  const { send } = await start(workspace, { poll: true });
  const events = eventsIn(await send("events"));
  workspace.write(stubs("b.ts"));
  expect((await events.next()).value.changedFiles).toEqual(["b.ts"]);
  expect((await (await send("status")).json()).watch.folders).toBe(0);
});

test("it does not start on a taken port, a missing folder or wrong settings", async () => {
  const { url } = await start(folder());
  await expect(start(folder(), { port: Number(new URL(url).port) })).rejects.toMatchObject({
    code: "listen_failed",
  });
  await expect(start({ root: folder().at("nothing") })).rejects.toMatchObject({
    code: "workspace_not_found",
  });
  await expect(start(folder({ ".ai/context.yaml": "cache: [" }))).rejects.toMatchObject({
    code: "invalid_settings",
  });
});

test("a command uses the server, and gets what it would without one", async () => {
  const workspace = folder({ ...FILES, "out.xml": "an earlier pack" });
  const { root } = workspace;
  const { send, stop } = await start(workspace);
  await send("working-set", {
    method: "PUT",
    body: JSON.stringify({ unsaved: [{ path: "src/main.ts", text: "// draft" }] }),
  });
  const { service, usesServer } = command(root);
  const answers = async (service) => ({
    text: (await service.generateContext(root, { outputFile: workspace.at("out.xml") })).text,
    error: await service.getCodeMap(root, { files: ["src/mian.ts"] }).catch(({ code, hint }) => [code, hint]),
  });
  const stages = new Set();
  await service.index(root, { force: true }, { onProgress: ({ stage }) => stages.add(stage) });
  expect([await usesServer(), stages.has("indexing")]).toEqual([true, true]);
  const served = await answers(service);
  await stop();
  useEnvironment({ REPOBRIEF_BACKGROUND: "off" });
  const alone = commandService(root, { warn: (message) => expect.fail(message) });
  onTestFinished(() => alone.close());
  expect(await usesServer()).toBe(false);
  expect(served).toEqual(await answers(alone));
  expect(served.text).not.toMatch(/draft|earlier pack/);
});

test("it answers commands for other folders, which HTTP cannot reach, but not those with other models", async () => {
  const [workspace, other] = [folder(FILES), folder(FILES)];
  const { send } = await start(workspace);
  await vi.waitFor(async () => expect(await command(workspace.at("src")).usesServer()).toBe(true));
  expect(await command(other.root).usesServer()).toBe(true);
  expect((await (await send(`status?workspace=${other.root}`)).json()).error.code).toBe(
    "workspace_not_allowed",
  );
  useEnvironment({ REPOBRIEF_EMBEDDER_MAX_TOKENS: "5" });
  for (const _ of [1, 2, 3]) expect(await command(workspace.root).usesServer()).toBe(false);
});
