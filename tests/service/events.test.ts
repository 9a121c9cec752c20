import { once } from "node:events";
import { renameSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { folder, listed, newService, repository, stubs } from "../support/workspace.js";

/** The real watches, with faults that cannot be had on demand. */
const faults = vi.hoisted(() => ({ refusal: undefined, isDeaf: false, handles: [] }));
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const watch = (path, options, hear) => {
    const isCookie = path.endsWith("cookies");
    if (faults.refusal && !isCookie) throw Object.assign(new Error("no more"), { code: faults.refusal });
    const handle = fs.watch(path, options, (...event) => (isCookie || !faults.isDeaf) && hear(...event));
    if (!isCookie) faults.handles.push(handle);
    return handle;
  };
  return { ...fs, watch };
});
afterEach(() => Object.assign(faults, { refusal: undefined, isDeaf: false, handles: [] }));

const SOON = { timeout: 30_000 };
const MINUTE = 60_000;

function withClock(options = {}) {
  const clock = { ahead: 0, now: () => Date.now() + clock.ahead };
  return { clock, service: newService({ clock, ...options }) };
}

async function nextUpdate(service, change) {
  const update = once(service, "context-updated");
  change();
  return (await update)[0];
}

test("a burst is one event, without what is ignored or unchanged", async () => {
  const workspace = folder({ ".aiignore": "*.log", ...stubs("same.ts", "gone.ts", "saved.ts") });
  const service = newService();
  await service.getStatus(workspace.root);
  const update = await nextUpdate(service, () => {
    workspace
      .write({ ...stubs("same.ts", "new/a.ts", "a.log"), "saved.ts.tmp": "new text" })
      .remove("gone.ts");
    renameSync(workspace.at("saved.ts.tmp"), workspace.at("saved.ts"));
  });
  expect(update).toEqual({
    workspace: workspace.root,
    changedFiles: ["gone.ts", "new/a.ts", "saved.ts"],
    timestamp: expect.any(Number),
  });
});

test("a change that a request saw first is still told, and so is a commit", async () => {
  const [repo, service] = [repository().commit(stubs("a.ts")), newService()];
  await service.watch(repo.root);
  const seen = await nextUpdate(service, () => service.getStatus(repo.write(stubs("b.ts")).root));
  expect(seen.changedFiles).toEqual(["b.ts"]);
  expect((await nextUpdate(service, () => repo.commit())).changedFiles).toEqual([]);
});

test("a watched workspace is indexed without a request, and stays cleared until it changes", async () => {
  const [workspace, service] = [folder(stubs("a.ts")), newService()];
  const settles = (expected) =>
    vi.waitFor(
      async () =>
        expect(await service.getStatus(workspace.root)).toMatchObject({
          ...expected,
          watch: { isIndexing: false },
        }),
      SOON,
    );
  await service.watch(workspace.root);
  await settles({ state: "current", metrics: { filesParsed: 1, totalSearches: 0 }, loggedQueries: 0 });
  await service.clear(workspace.root);
  await settles({ state: "empty" });
  workspace.write(stubs("b.ts"));
  await settles({ state: "current", files: 2 });
});

test.each(["ENOSPC", "EMFILE"])("after %s it warns, gives its watches back, and polls", async (code) => {
  const [workspace, service] = [folder(stubs("a.ts")), newService()];
  await service.watch(workspace.root);
  faults.refusal = code;
  const warning = once(service, "warning");
  workspace.write(stubs("new/b.ts"));
  expect(await listed(workspace.root, {}, service)).toEqual(["a.ts", "new/b.ts"]);
  expect((await warning)[0].message).toContain("run out of file watches");
  expect((await service.getStatus(workspace.root)).watch).toMatchObject({
    folders: 0,
    problem: expect.stringContaining("scanned"),
  });
  expect((await nextUpdate(service, () => workspace.write(stubs("new/c.ts")))).changedFiles).toEqual([
    "new/c.ts",
  ]);
});

test.each([
  ["five minutes", ({ clock }) => Object.assign(clock, { ahead: 5 * MINUTE })],
  ["a watcher's error", () => faults.handles[0].emit("error", new Error("overflow"))],
  ["invalidate", ({ service }, root) => service.invalidate(root)],
])("a lost event is made up for by %s", async (_, remedy) => {
  const [workspace, kept] = [folder(stubs("a.ts")), withClock()];
  await kept.service.watch(workspace.root);
  faults.isDeaf = true;
  workspace.write(stubs("lost/b.ts"));
  expect(await listed(workspace.root, {}, kept.service)).toEqual(["a.ts"]);
  expect((await nextUpdate(kept.service, () => remedy(kept, workspace.root))).changedFiles).toEqual([
    "lost/b.ts",
  ]);
});

test("a lost event never makes an answer quote old text", async () => {
  const [workspace, service] = [folder({ "a.ts": "// old\n" }), newService()];
  await service.generateContext(workspace.root);
  faults.isDeaf = true;
  workspace.write({ "a.ts": "// new\n" });
  // A change after the request began may be left out of it, and the two clocks differ a little.
  await setTimeout(50);
  expect((await service.generateContext(workspace.root)).text).toContain("// new");
});

test("a failure in the background is a warning, and the next change is seen", async () => {
  const [workspace, service] = [folder(stubs("a.ts")), newService()];
  await service.watch(workspace.root);
  const warning = once(service, "warning");
  workspace.write({ ".ai/context.yaml": "selection: [" });
  expect((await warning)[0].message).toContain(".ai/context.yaml:1");
  const { changedFiles } = await nextUpdate(service, () => workspace.write(stubs("b.ts")).remove(".ai"));
  expect(changedFiles).toEqual(["b.ts"]);
});

test("an idle service lets go of its cache, and then answers as before", async () => {
  const { clock, service } = withClock();
  const workspace = folder({ "a.ts": "export function retryUpload() {}\n" });
  const found = async () => (await service.search(workspace.root, { query: "retry upload" })).results.length;
  const held = async () => (await service.getStatus(workspace.root)).storage.memoryBytes;
  expect(await found()).toBe(1);
  expect(await held()).toBeGreaterThan(0);
  const onIdle = vi.fn();
  service.on("idle", onIdle);
  // Asking is itself a request, so each look comes after a new pause.
  const heldAfterPause = async () => {
    clock.ahead += 3 * MINUTE;
    await setTimeout(1100);
    return held();
  };
  await vi.waitFor(async () => expect(await heldAfterPause()).toBe(0), SOON);
  await vi.waitFor(() => expect(onIdle).toHaveBeenCalled(), SOON);
  workspace.write({ "b.ts": "export function retryUploadLater() {}\n" });
  expect(await found()).toBe(2);
});

test("idle and surplus workspaces are released, but not a watched one", async () => {
  const { clock, service } = withClock();
  const [pinned, ...loose] = Array.from({ length: 11 }, () => folder(stubs("a.ts")));
  const staysOpen = (workspaces) =>
    vi.waitFor(
      async () => expect((await service.getUsage()).workspaces).toEqual(workspaces.map(({ root }) => root)),
      SOON,
    );
  const unwatch = await service.watch(pinned.root);
  for (const { root } of loose) await service.getStatus(root);
  await staysOpen([pinned, ...loose.slice(2)]);
  clock.ahead += 10 * MINUTE;
  await staysOpen([pinned]);
  unwatch();
  clock.ahead += 10 * MINUTE;
  await staysOpen([]);
  expect(await listed(pinned.write(stubs("b.ts")).root, {}, service)).toEqual(["a.ts", "b.ts"]);
});
