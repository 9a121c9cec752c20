import { readdirSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startServer } from "../../src/http/standalone.js";
import { commandService } from "../../src/relay/guest.js";
import { notesFolder } from "../../src/relay/notes.js";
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
  const service = commandService(root);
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
  expect([(await events.next()).done, warnings, readdirSync(notesFolder())]).toEqual([true, [], []]);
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
  const answers = async () => ({
    text: (await service.generateContext(root, { outputFile: workspace.at("out.xml") })).text,
    error: await service.getCodeMap(root, { files: ["src/mian.ts"] }).catch(({ code, hint }) => [code, hint]),
  });
  const stages = new Set();
  await service.index(root, { force: true }, { onProgress: ({ stage }) => stages.add(stage) });
  expect([await usesServer(), stages.has("indexing")]).toEqual([true, true]);
  const served = await answers();
  await stop();
  expect(await usesServer()).toBe(false);
  expect(served).toEqual(await answers());
  expect(served.text).not.toMatch(/draft|earlier pack/);
});

test("a command leaves alone a server for other folders or other models, and a broken note", async () => {
  const workspace = folder(FILES);
  await start(workspace);
  writeFileSync(join(notesFolder(), "broken.json"), "{");
  await vi.waitFor(async () => expect(await command(workspace.at("src")).usesServer()).toBe(true));
  expect(await command(folder().root).usesServer()).toBe(false);
  useEnvironment({ REPOBRIEF_EMBEDDER_MAX_TOKENS: "5" });
  expect(await command(workspace.root).usesServer()).toBe(false);
});
